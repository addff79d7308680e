// Makes a module of each dump in a log of -print-after-all and its kin.
#pragma once

#include "rules/file_record.h"
#include "rules/module.h"

#include <string_view>
#include <vector>

namespace irscan {

/// Whether a file of text is such a log.
bool is_pass_log(std::string_view path, std::string_view text);

/// Whether a text that is no such log has banners and functions all the same, as when a test
/// runner has put "12: " before each line.
bool quotes_dumps(std::string_view path, std::string_view text);

struct PassLog {
  std::vector<ModuleSource> dumps; ///< each a part named for its pass
  LogSummary summary;
};

PassLog split_pass_log(std::string_view text);

/// Gives the result of each dump its status and reason. If one is broken, `summary` learns whether
/// threads have mixed their dumps in `text`.
void judge_dumps(const std::vector<ModuleSource>& dumps, std::vector<ModuleResult>& results,
                 std::string_view text, LogSummary& summary);

/// Whether `judge_dumps` left it without a status that counts, because its log is mixed.
bool is_lost_to_mixing(const ModuleResult& dump);
/// Whether it found an earlier dump of the same log broken too.
bool follows_broken_dump(const ModuleResult& dump);

} // namespace irscan
