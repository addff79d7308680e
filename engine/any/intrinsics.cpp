// The jobs that ask LLVM about intrinsics.
//
// LLVM upgrades and renames old intrinsics while it reads a module, and leaves no trace. To see
// what it would do, the module is parsed with `@llvm.` spelt otherwise, which keeps each such
// function as it was written. Their declarations are then printed under their real names and parsed
// again. One that comes back as it was is current; each of the others is parsed alone, and what
// LLVM leaves in its place is its replacement.
#include "index/lex/intrinsics.h"
#include "engine/any/instructions.h"
#include "engine/any/jobs.h"
#include "engine/any/module.h"
#include "engine/any/places.h"
#include "support/characters.h"
#include "support/text.h"

#include <deque>
#include <map>

namespace irscan::any {
namespace {

constexpr std::string_view real_start = "@llvm.";
constexpr char disguised_initial = 'L';

/// Disguises every intrinsic in `copy`, and returns the place of the first call of each.
std::map<std::string_view, TextPlace> disguise_intrinsics(std::string_view text,
                                                          std::string& copy) {
  static constexpr auto is_name_character = ascii::Set::alphanumeric_and("._-");
  std::map<std::string_view, TextPlace> first_calls;
  LineCounter lines(text);
  size_t start_of_line = 0;
  size_t end_of_line = 0;
  bool is_declaration = false;
  for (size_t at = find_text(text, real_start); at != text.npos;
       at = find_text(text, real_start, at + 1)) {
    copy[at + 1] = disguised_initial;
    if (at >= end_of_line) {
      start_of_line = line_start(text, at);
      end_of_line = next_line_start(text, at);
      is_declaration = trim_start(rest_of_line(text, start_of_line)).starts_with("declare");
    }
    const size_t end = ascii::run_end(text, at + 1, is_name_character);
    if (!is_declaration)
      first_calls.try_emplace(text.substr(at + 1, end - at - 1),
                              TextPlace{lines.line_at(at), uint32_t(at - start_of_line + 1)});
  }
  return first_calls;
}

struct Declaration {
  std::string name;
  LLVMTypeRef type;
};

/// What LLVM makes of a module that has only these declarations.
class Reparsed {
public:
  Reparsed(LLVMContextRef context, std::span<const Declaration> declarations) {
    LLVMModuleRef scratch = api.ModuleCreateWithNameInContext("", context);
    for (const auto& [name, type] : declarations)
      api.AddFunction(scratch, name.c_str(), type);
    text_ = take_text(api.PrintModuleToString(scratch)); // with the structures that they name
    api.DisposeModule(scratch);
    module_ = parse_text(text_);
  }

  bool keeps(const Declaration& declaration) const {
    LLVMValueRef function =
        module_->get() ? api.GetNamedFunction(module_->get(), declaration.name.c_str()) : nullptr;
    return function != nullptr && has_type(function, declaration.type);
  }

  /// For a module of one declaration.
  Upgrade upgrade_of(const Declaration& declaration) const {
    if (module_->get() == nullptr || keeps(declaration))
      return {};
    LLVMValueRef replacement = api.GetFirstFunction(module_->get());
    if (replacement == nullptr)
      return {Upgrade::Kind::removed};
    return {has_type(replacement, declaration.type) ? Upgrade::Kind::renamed
                                                    : Upgrade::Kind::other_signature,
            std::string(name_of(replacement))};
  }

private:
  /// The two lie in different contexts. A structure without a name is printed by its address.
  static bool has_type(LLVMValueRef function, LLVMTypeRef type) {
    const auto key = [](LLVMTypeRef of) {
      std::string text = spell(of);
      for (size_t at = 0; (at = text.find("%\"type 0x", at)) != text.npos; ++at)
        text.erase(at + 1, text.find('"', at + 2) - at);
      return text;
    };
    return key(api.GlobalGetValueType(function)) == key(type);
  }

  std::string text_;
  std::unique_ptr<Module> module_;
};

Upgrade upgrade_of(LLVMContextRef context, const Declaration& declaration) {
  return Reparsed(context, {&declaration, 1}).upgrade_of(declaration);
}

TextPlace first_mention_of_debug_info(std::string_view text) {
  const size_t first = std::min(find_text(text, "!dbg"), find_text(text, "!llvm.dbg."));
  return place_in(text, std::min(first == text.npos ? find_text(text, "!DI") : first, text.size()));
}

} // namespace

std::string list_intrinsics(const ListIntrinsicsJob&, std::string_view) {
  std::deque<std::string> names;
  std::vector<IntrinsicNames::Entry> entries;
  for (unsigned id = 1, end = api.count_intrinsics(); id < end; ++id)
    entries.push_back({names.emplace_back(intrinsic_name(id)), api.IntrinsicIsOverloaded(id) != 0});
  return IntrinsicNames::make_list(std::move(entries));
}

bool declare_intrinsic(const DeclareIntrinsicJob&, std::string_view name) {
  const unsigned id = api.LookupIntrinsicID(name.data(), name.size());
  if (id == 0 || api.IntrinsicIsOverloaded(id) != 0)
    return false;
  const auto module = parse_text("");
  api.GetIntrinsicDeclaration(module->get(), id, nullptr, 0);
  module->print("");
  return true;
}

FindUpgradesJob::Reply find_upgrades(const FindUpgradesJob& job, std::string_view text) {
  FindUpgradesJob::Reply reply;
  std::string copy(text);
  const auto first_calls = disguise_intrinsics(text, copy);
  if (first_calls.empty() && !job.checks_debug_info)
    return reply;
  ModuleForm form{job.reading};
  form.reading.allow_incomplete_ir = true; // which declares the intrinsics that are only called
  const auto module = load_module(copy, form, Checks::none);
  if (module->get() == nullptr)
    return reply;

  std::vector<Declaration> declarations;
  for (const auto& [name, place] : first_calls) {
    const std::string disguised = disguised_initial + std::string(name.substr(1));
    LLVMValueRef function = api.GetNamedFunction(module->get(), disguised.c_str());
    if (function == nullptr || api.IsDeclaration(function) == 0)
      continue;
    declarations.push_back({std::string(name), api.GlobalGetValueType(function)});
    reply.calls.push_back({std::string(name), place});
  }
  if (!declarations.empty()) {
    LLVMContextRef context = api.GetModuleContext(module->get());
    const Reparsed together(context, declarations);
    for (size_t number = 0; number < declarations.size(); ++number)
      if (!together.keeps(declarations[number]))
        reply.calls[number].upgrade = upgrade_of(context, declarations[number]);
  }
  if (job.checks_debug_info && drop_outdated_debug_info(module->get()))
    reply.dropped_debug_info = first_mention_of_debug_info(text);
  return reply;
}

Upgrade probe_intrinsic(const ProbeIntrinsicJob&, std::string_view name) {
  const auto empty = parse_text("");
  const unsigned id = api.LookupIntrinsicID(name.data(), name.size());
  if (id == 0 || api.IntrinsicIsOverloaded(id) != 0)
    return {};
  LLVMValueRef function = api.GetIntrinsicDeclaration(empty->get(), id, nullptr, 0);
  return upgrade_of(api.GetModuleContext(empty->get()),
                    {std::string(name), api.GlobalGetValueType(function)});
}

} // namespace irscan::any
