#include "scanner/match/match_hits.h"

#include "index/lex/timestamps.h"
#include "scanner/inputs/archive_modules.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace irscan {
namespace {

/// Finds lines by number, going no further into the text than it is asked to.
class Lines {
public:
  explicit Lines(std::string_view text) : text_(text) {}

  HitLine at(uint32_t number) {
    while (starts_.size() < number)
      starts_.push_back(next_line_start(text_, starts_.back()));
    return make_hit_line(text_, starts_[number - 1], number);
  }

private:
  std::string_view text_;
  std::vector<size_t> starts_{0};
};

/// From `column`, or else the first word, to the comment or the end of the line.
Span instruction_span(std::string_view line, uint32_t column) {
  const size_t begin = std::min(
      line.find_first_not_of(" \t", column ? column - 1 : timestamp_size(line)), line.size());
  size_t end = begin;
  for (bool quoted = false; end < line.size() && (quoted || line[end] != ';'); ++end)
    quoted ^= line[end] == '"';
  return {begin, begin + llvm::StringRef(line).slice(begin, end).rtrim().size()};
}

void move_to_file(PlacedMatch& match, const ModuleSource& source) {
  match.line = source.file_line(match.line);
  for (uint32_t& line : match.related_lines)
    line = source.file_line(line);
  if (source.is_rewritten)
    match.column = 0;
}

FileHits hits_in_text(FileHits hits, std::string_view text, std::vector<PlacedMatch>& matches,
                      const MatchOptions& options) {
  std::ranges::sort(matches, {}, [](const PlacedMatch& match) { return match.fields(); });
  matches.erase(std::ranges::unique(matches, {}, &PlacedMatch::line).begin(), matches.end());
  hits.bytes_searched = text.size();
  Lines lines(text);
  for (PlacedMatch& match : matches) {
    if (hits.lines.size() == options.lines_per_file) {
      ++hits.omitted;
      continue;
    }
    HitLine& line = hits.lines.emplace_back(lines.at(match.line));
    line.spans = {instruction_span(line.text, match.column)};
    std::ranges::sort(match.related_lines);
    match.related_lines.erase(llvm::unique(match.related_lines), match.related_lines.end());
    for (const uint32_t number : match.related_lines)
      if (number != match.line)
        line.related.push_back({number, lines.at(number).text});
    for (auto& [name, value] : match.bindings)
      line.bindings.push_back({std::move(name), std::move(value)});
  }
  add_context(hits, text, options.before, options.after);
  return hits;
}

/// `modules` are those of the file, or of its member `part`.
void add_hits(std::vector<FileHits>& hits, const std::string& path, const std::string& part,
              const FileModules& modules, std::span<MatchJob::Reply> found,
              const MatchOptions& options) {
  std::vector<PlacedMatch> in_text;
  for (auto [source, module] : llvm::zip_equal(modules.sources, found)) {
    if (!source.is_bitcode) {
      for (PlacedMatch& match : module.matches)
        move_to_file(in_text.emplace_back(std::move(match)), source);
    } else if (!module.matches.empty()) {
      hits.push_back(hits_in_text({path, part_within(part, source.part)}, module.disassembly,
                                  module.matches, options));
    }
  }
  if (!in_text.empty())
    hits.push_back(hits_in_text({path, part}, modules.bytes, in_text, options));
}

} // namespace

std::vector<FileHits> hits_in_file(const std::string& path, const FileModules& modules,
                                   std::vector<MatchJob::Reply> found,
                                   const MatchOptions& options) {
  std::vector<FileHits> hits;
  if (!modules.archive)
    add_hits(hits, path, "", modules, found, options);
  else
    for (const auto& [file, own, first_source] : modules.archive->members)
      add_hits(hits, path, file->part, own,
               std::span(found).subspan(first_source, own.sources.size()), options);
  return hits;
}

} // namespace irscan
