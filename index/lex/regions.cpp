#include "index/lex/regions.h"

#include "index/lex/c_lexer.h"
#include "index/lex/ir_lexer.h"
#include "index/lex/lit/checks.h"
#include "index/lex/timestamps.h"
#include "support/characters.h"

#include <algorithm>

namespace irscan {
namespace {

constexpr size_t npos = std::string_view::npos;

/// YAML's comments start with `#`, and those of machine code with `;`.
size_t find_mir_comment(std::string_view line) {
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ';' || (line[i] == '#' && (i == 0 || ascii::is_blank(line[i - 1]))))
      return i;
    if (line[i] == '"' || line[i] == '\'')
      i = std::min(line.find(line[i], i + 1), line.size());
  }
  return npos;
}

/// In a language that irscan does not know, only a whole line can be told to be a comment.
size_t find_whole_line_comment(std::string_view line) {
  const size_t start = ascii::run_end(line, 0, ascii::is_blank);
  const std::string_view rest = line.substr(start);
  return rest.starts_with(';') || rest.starts_with('#') || rest.starts_with("//") ? start : npos;
}

void add_comments_outside_ir(std::string_view text, Span range, Language language,
                             std::vector<Span>& comments) {
  if (language == Language::c) {
    CLexer lexer(range.in(text));
    while (const CToken token = lexer.next())
      if (token.kind == CToken::Kind::comment)
        comments.push_back(Span::of(token.text, text));
    return;
  }
  for (size_t start = std::max(range.begin, byte_order_mark_size(text)); start < range.end;) {
    const size_t next = next_line_start(text, start);
    const std::string_view line = without_line_ending(text.substr(start, next - start));
    const size_t found =
        language == Language::mir ? find_mir_comment(line) : find_whole_line_comment(line);
    if (found != npos)
      comments.push_back({start + found, start + line.size()});
    start = next;
  }
}

} // namespace

const std::vector<Span>& RegionMap::ir_modules() {
  if (ir_modules_)
    return *ir_modules_;
  ir_modules_ = find_ir_modules(text_, language_);
  if (!ir_modules_->empty() && timestamp_size(ir_modules_->front().in(text_)) > 0)
    blanked_ = with_blank_timestamps(text_);
  return *ir_modules_;
}

std::string_view RegionMap::ir_text() {
  return ir_modules().empty() || blanked_.empty() ? text_ : blanked_;
}

const MachineCode& RegionMap::machine_code() {
  if (!machine_code_)
    machine_code_.emplace(text_, language_, ir_modules());
  return *machine_code_;
}

const std::vector<Span>& RegionMap::comments() {
  if (comments_)
    return *comments_;
  std::vector<Span>& comments = comments_.emplace();
  size_t done = 0;
  for (const Span module : ir_modules()) {
    add_comments_outside_ir(text_, {done, module.begin}, language_, comments);
    IrLexer lexer(module.in(ir_text()));
    for (auto comment = lexer.next_comment(); !comment.empty(); comment = lexer.next_comment())
      comments.push_back(Span::of(comment, ir_text()));
    done = module.end;
  }
  add_comments_outside_ir(text_, {done, text_.size()}, language_, comments);
  return comments;
}

const std::vector<std::string>& RegionMap::prefixes() {
  if (prefixes_.empty())
    prefixes_ = check_prefixes(TestScript(text_));
  if (prefixes_.empty())
    prefixes_.emplace_back("CHECK");
  return prefixes_;
}

std::optional<CheckDirective> RegionMap::check_on(Span line) {
  if (line.in(text_).find(':') == npos)
    return std::nullopt;
  return find_check_directive(line.in(text_), prefixes());
}

const Span* RegionMap::comment_at(size_t offset) {
  const auto comment = std::ranges::upper_bound(comments(), offset, {}, &Span::end);
  return comment != comments().end() && comment->contains(offset) ? &*comment : nullptr;
}

const RegionMap::Directive& RegionMap::directive_on(Span line) {
  Directive& directive = last_directive_;
  if (directive.line == line.begin)
    return directive;
  directive = {.line = line.begin};
  if (const auto check = check_on(line))
    directive = {line.begin, Span::of(check->prefix, text_).begin, Region::check};
  else if (const auto lit = find_lit_keyword(line.in(text_));
           lit && (lit->keyword == LitKeyword::run || lit->keyword == LitKeyword::define ||
                   lit->keyword == LitKeyword::redefine))
    directive = {line.begin, line.begin + lit->offset, Region::run};
  else
    return directive;
  // The `;` of `; CHECK: ret` belongs to the check.
  if (const Span* comment = comment_at(directive.begin))
    directive.begin = comment->begin;
  return directive;
}

Region RegionMap::region_at(Span line, size_t offset) {
  if (const Directive& directive = directive_on(line); offset >= directive.begin)
    return directive.region;
  return comment_at(offset) ? Region::comment : Region::code;
}

RegionSet RegionMap::regions_on(Span line) {
  RegionSet regions;
  for (size_t offset = line.begin; offset < line.end; ++offset) {
    if (ascii::is_blank(text_[offset]))
      continue;
    const Region region = region_at(line, offset);
    regions.add(region);
    if (region == Region::check || region == Region::run)
      break;
  }
  return regions;
}

} // namespace irscan
