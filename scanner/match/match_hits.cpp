#include "scanner/match/match_hits.h"

#include "index/lex/timestamps.h"
#include "index/query/hit_places.h"
#include "scanner/inputs/archive_modules.h"
#include "support/sort_unique.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace irscan {
namespace {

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

FileHits hits_in_text(FileHits hits, std::string_view text, Language language,
                      std::vector<PlacedMatch>& matches, const MatchOptions& options) {
  hits.bytes_searched = text.size();
  LineSeeker lines(text);
  add_matches(
      hits, matches,
      [&](uint32_t number) { return make_hit_line(text, lines.start_of(number), number); },
      options);
  if (RegionMap document(text, language); options.find_places)
    add_places(hits.lines, document);
  add_context(hits, text, options.before, options.after);
  return hits;
}

/// `modules` are those of the file, or of its member `part`.
void add_hits(std::vector<FileHits>& hits, const std::string& path, const std::string& part,
              const FileModules& modules, std::span<ModuleMatches> found,
              const MatchOptions& options) {
  std::vector<PlacedMatch> in_text;
  for (auto [source, module] : llvm::zip_equal(modules.sources, found)) {
    if (!source.is_bitcode) {
      for (PlacedMatch& match : module.matches)
        move_to_file(in_text.emplace_back(std::move(match)), source);
    } else if (!module.matches.empty()) {
      hits.push_back(hits_in_text({path, part_within(part, source.part)}, module.disassembly,
                                  Language::bc, module.matches, options));
    }
  }
  if (!in_text.empty())
    hits.push_back(hits_in_text({path, part}, modules.bytes,
                                language_of_text(part.empty() ? path : part, modules.bytes),
                                in_text, options));
}

} // namespace

void add_matches(FileHits& hits, std::vector<PlacedMatch>& matches, LineFinder find_line,
                 const MatchOptions& options) {
  std::ranges::sort(matches, {}, [](const PlacedMatch& match) { return match.fields(); });
  matches.erase(std::ranges::unique(matches, {}, &PlacedMatch::line).begin(), matches.end());
  hits.omitted = matches.size() - std::min<uint64_t>(matches.size(), options.lines_per_file);
  matches.resize(matches.size() - hits.omitted);

  std::vector<uint32_t> numbers;
  for (PlacedMatch& match : matches) {
    sort_unique(match.related_lines);
    std::erase(match.related_lines, match.line);
    numbers.push_back(match.line);
    llvm::append_range(numbers, match.related_lines);
  }
  sort_unique(numbers);
  std::vector<HitLine> lines;
  lines.reserve(numbers.size());
  for (const uint32_t number : numbers)
    lines.push_back(find_line(number));
  const auto line_at = [&](uint32_t number) -> const HitLine& {
    return lines[llvm::lower_bound(numbers, number) - numbers.begin()];
  };

  hits.lines.reserve(matches.size());
  for (PlacedMatch& match : matches) {
    HitLine& line = hits.lines.emplace_back(line_at(match.line));
    line.spans = {instruction_span(line.text, match.column)};
    for (const uint32_t number : match.related_lines)
      line.related.push_back({number, line_at(number).text});
    for (auto& [name, value] : match.bindings)
      line.bindings.push_back({std::move(name), std::move(value)});
  }
}

std::vector<FileHits> hits_in_file(const std::string& path, const FileModules& modules,
                                   std::span<ModuleMatches> found, const MatchOptions& options) {
  std::vector<FileHits> hits;
  if (!modules.archive)
    add_hits(hits, path, "", modules, found, options);
  else
    for (const auto& [file, own, first_source] : modules.archive->members)
      add_hits(hits, path, file->part, own, found.subspan(first_source, own.sources.size()),
               options);
  return hits;
}

} // namespace irscan
