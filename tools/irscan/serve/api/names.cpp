// The routes that list names: those that the tree uses most, and those that a query can go on with.
#include "tools/irscan/serve/api/call.h"

#include "index/lex/opcodes.h"
#include "index/lex/regions.h"
#include "index/match/pattern.h"
#include "index/query/spelling.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/search/file_filters.h"
#include "scanner/search/top.h"
#include "support/text.h"

#include <unordered_set>

namespace irscan {
namespace {

TopResult count(const Call& call, TopSubject subject, const Query& query) {
  SearchOptions options = call.search_options(query);
  options.findings = call.snapshot.scan();
  TopResult result = count_top(subject, query, call.snapshot.scan()->workspace, std::move(options));
  call.deadline.check();
  return result;
}

using Names = std::vector<std::string_view>;

Names names_in_records(const ScanResult& scan, Field field) {
  std::unordered_set<std::string_view> names;
  for (const ScannedFile& file : scan.files) {
    if (field == Field::generated)
      for (std::string_view rest = file.record.generators; !rest.empty();)
        names.insert(take_until(rest, ' '));
    else if (field != Field::rule)
      for (const auto name :
           field == Field::pass ? passes_of(file.record) : triples_of(file.record))
        names.insert(name);
    else
      for (const ModuleResult& module : file.record.modules)
        for (const Diagnostic& diagnostic : module.diagnostics)
          names.insert(diagnostic.rule);
  }
  return {names.begin(), names.end()};
}

Names values_of(const ScanResult& scan, Field field) {
  Names names;
  switch (field) {
  case Field::intrinsic:
    for (std::string_view name : intrinsic_names({}, scan.workspace.index.get()).names())
      if (consume(name, intrinsic_prefix))
        names.push_back(name);
    return names;
  case Field::op:
    std::ranges::transform(opcodes(), std::back_inserter(names), &Opcode::name);
    return names;
  case Field::operand:
    return {"false", "none", "null", "poison", "true", "undef", "zeroinitializer"};
  case Field::in:
    return {region_names.begin(), region_names.end()};
  case Field::lang:
    return {language_names.begin(), language_names.end()};
  case Field::verdict:
    return {verdict_names.begin(), verdict_names.end()};
  case Field::status:
    return {status_names.begin(), status_names.end()};
  case Field::rule:
  case Field::pass:
  case Field::triple:
  case Field::generated:
    return names_in_records(scan, field);
  default:
    return names;
  }
}

struct Completion {
  std::string text;
  std::string_view note;
};

constexpr size_t most_completions = 12;

/// Adds the `names` that start with `typed`, and then those that hold it, the shortest first. If
/// there are none, adds the one that it may be a misspelling of.
void complete(std::vector<Completion>& completions, Names names, std::string_view typed,
              std::string_view before, std::string_view note) {
  const auto holds_it = [&](std::string_view name) { return contains_text(name, typed); };
  if (std::ranges::any_of(names, holds_it))
    std::erase_if(names, std::not_fn(holds_it));
  else if (const std::string_view nearest = nearest_name(typed, names); !nearest.empty())
    names = {nearest};
  else
    return;
  std::ranges::sort(names, {}, [&](std::string_view name) {
    return std::tuple(!name.starts_with(typed), name.size(), name);
  });
  for (size_t i = 0; i < names.size() && completions.size() < most_completions; ++i)
    completions.push_back({std::string(before).append(names[i]), note});
}

/// In a pattern, a word is a keyword, an opcode or an intrinsic. In a query it may become a field.
std::vector<Completion> completions_of(const ScanResult& scan, std::string_view word,
                                       bool is_pattern) {
  std::vector<Completion> completions;
  for (const FieldName& field : is_pattern ? std::span<const FieldName>() : field_names()) {
    const std::string start = std::string(field.name) + ':';
    std::string_view value = word;
    const std::string_view name = take_until(value, ':');
    const bool has_position = field.field == Field::operand;
    if (name != word && (has_position ? without_trailing_digits(name) : name) == field.name) {
      if (field.field == Field::intrinsic)
        consume(value, intrinsic_prefix);
      complete(completions, values_of(scan, field.field), value, word.substr(0, name.size() + 1),
               "");
    } else if (start.starts_with(word)) {
      completions.push_back({start, field.summary});
    }
  }
  if (word.size() < 2 || word.find(':') != word.npos)
    return completions;
  Names opcodes = values_of(scan, Field::op);
  std::erase_if(opcodes, [&](std::string_view name) { return !name.starts_with(word); });
  complete(completions, std::move(opcodes), word, is_pattern ? "" : "op:", "instruction");
  if (is_pattern)
    complete(completions, pattern_keywords(), word, "", "operand");
  Names intrinsics = values_of(scan, Field::intrinsic);
  if (!consume(word, intrinsic_prefix))
    std::erase_if(intrinsics, [&](std::string_view name) { return !name.starts_with(word); });
  complete(completions, std::move(intrinsics), word,
           is_pattern ? "llvm." : "intrinsic:", "intrinsic");
  return completions;
}

} // namespace

Reply top_route(const Call& call) {
  const auto subject = TopSubject(call.address.choice("subject", top_subject_names));
  const Window window = Window::of(call.address, 100);
  const std::string_view text = call.address.text("q");
  const Query query = text.empty() ? Query() : parse_query(text);
  const auto reply = [&](const TopResult& result) {
    return json_reply([&](JsonWriter& json) {
      json.objects("counts", window.cut(json, result.counts), [&](const Count& count) {
        json.member("name", count.name).member("count", count.count).member("files", count.files);
      });
    });
  };
  // The overview asks for this one, and it reads much of the tree.
  if (subject == TopSubject::intrinsic && text.empty())
    return reply(call.snapshot.intrinsics.get([&] { return count(call, subject, query); }));
  return reply(count(call, subject, query));
}

Reply complete_route(const Call& call) {
  const std::vector<Completion> completions = completions_of(
      *call.snapshot.scan(), call.address.text("word"), call.address.flag("pattern"));
  return json_reply([&](JsonWriter& json) {
    json.objects("completions", completions, [&](const Completion& completion) {
      json.member("text", completion.text).member("note", completion.note);
    });
  });
}

} // namespace irscan
