// The atoms that hold for a file as a whole: path:, lang:, verdict:, status:, rule:, pass:,
// triple:, generated:.
#pragma once

#include "index/query/compiled_query.h"
#include "rules/file_record.h"

#include <string_view>
#include <vector>

namespace irscan {

struct FileFacts {
  std::string_view path; ///< as shown
  Language language = Language::text;
  const FileRecord* record = nullptr; ///< null when no scan has seen the file
};

/// The passes that a file's RUN lines name.
std::vector<std::string_view> passes_of(const FileRecord& record);
/// The triples of its RUN lines and of its modules, each once.
std::vector<std::string_view> triples_of(const FileRecord& record);

/// Whether a file that is no .mir file may hold machine IR all the same, as a log does.
bool may_have_machine_dumps(std::string_view path, Language language);

class FileFilters {
public:
  /// Throws QueryError for an unknown language, verdict or status.
  explicit FileFilters(const CompiledQuery& query, bool visits_machine_ir = false);

  /// For each group: `no` if a filter fails, else `maybe` if it also reads lines, else `yes`.
  std::vector<Truth> apply(const FileFacts& file) const;

private:
  const CompiledQuery& query_;
  bool visits_machine_ir_; ///< as in SearchOptions
};

} // namespace irscan
