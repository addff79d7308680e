// A spelling is stale if LLVM reads it and prints something else: each is put into a tiny module,
// which is parsed and printed.
#include "scanner/lint/spellings.h"

#include "scanner/modules/load.h"
#include "support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/AutoUpgrade.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>

namespace irscan {
namespace {

using Answer = std::optional<std::string>; // what is printed instead, if the spelling is stale

/// The first function of `text` as LLVM prints it, without the comment above it.
std::optional<std::string> reprint(const std::string& text) {
  const LoadedModule loaded(text, false, {}, LoadedModule::Checks::none);
  if (!loaded.module() || loaded.module()->empty())
    return std::nullopt;
  const llvm::Function& function = *loaded.module()->begin();
  std::string printed;
  llvm::raw_string_ostream out(printed);
  function.print(out);
  out << function.getAttributes().getFnAttrs().getAsString();
  return printed.substr(printed.find("declare"));
}

Answer ask_about_attribute(const std::string& word) {
  const auto on_parameter = reprint(fmt::format("declare void @f(ptr {})", word));
  const auto on_function = reprint(fmt::format("declare void @f(ptr) {}", word));
  for (const auto& printed : {on_parameter, on_function})
    if (printed && contains_text(*printed, word))
      return std::nullopt;
  if (on_parameter) {
    const size_t start = on_parameter->find("(ptr") + 4;
    return std::string(trim(on_parameter->substr(start, on_parameter->rfind(')') - start)));
  }
  // A word that the parser takes here and that leaves no attribute is no attribute at all.
  if (on_function && !on_function->ends_with('\n'))
    return on_function->substr(on_function->rfind('\n') + 1);
  return std::nullopt;
}

Answer ask_about_type(const std::string& type) {
  const auto printed = reprint(fmt::format("declare void @f({})", type));
  return printed && !contains_text(*printed, type) ? Answer("ptr") : std::nullopt;
}

/// Whether a suffix has a pointer with a type behind it, as in `.p0i8`.
bool has_typed_pointer(std::string_view suffixes) {
  while (!suffixes.empty()) {
    std::string_view piece = take_until(suffixes, '.');
    if (consume(piece, "p") && !piece.empty() && llvm::isDigit(piece[0]) &&
        !llvm::all_of(piece, llvm::isDigit))
      return true;
  }
  return false;
}

Answer ask_about_intrinsic(std::string_view name) {
  const bool is_whole = name.ends_with('(');
  name.remove_suffix(is_whole);
  const llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  if (id == llvm::Intrinsic::not_intrinsic) {
    for (llvm::Intrinsic::ID other = 1; other < llvm::Intrinsic::num_intrinsics; ++other)
      if (!is_whole && llvm::Intrinsic::getBaseName(other).starts_with(name))
        return std::nullopt;
    return "";
  }
  if (llvm::Intrinsic::isOverloaded(id)) {
    const std::string_view suffixes = name.substr(llvm::Intrinsic::getBaseName(id).size());
    return has_typed_pointer(suffixes) || (is_whole && suffixes.empty()) ? Answer("")
                                                                         : std::nullopt;
  }
  llvm::LLVMContext context;
  llvm::Module module("", context);
  llvm::Function* replacement = nullptr;
  if (!llvm::UpgradeIntrinsicFunction(llvm::Intrinsic::getOrInsertDeclaration(&module, id),
                                      replacement))
    return std::nullopt;
  if (consume(name, "llvm.dbg."))
    return "#dbg_" + std::string(name);
  return replacement ? std::nullopt : Answer("");
}

Answer ask(const Spelling::Kind& kind, std::string_view text) {
  if (kind == Spelling::Kind::intrinsic)
    return ask_about_intrinsic(text);
  return kind == Spelling::Kind::word ? ask_about_attribute(std::string(text))
                                      : ask_about_type(std::string(text));
}

} // namespace

std::map<SpellingKey, std::string> find_stale_spellings(const std::set<SpellingKey>& spellings,
                                                        const Limits& limits) {
  JobBatch batch(limits);
  for (const auto& [kind, text] : spellings)
    batch.add<ask>(kind, text, Transfer::verbatim);
  const std::vector<JobOutcome> outcomes = batch.run();
  std::map<SpellingKey, std::string> stale;
  auto outcome = outcomes.begin();
  for (const SpellingKey& spelling : spellings) {
    if (const Answer answer = outcome->returned() ? outcome->reply<Answer>() : std::nullopt)
      stale.emplace(spelling, *answer);
    ++outcome;
  }
  return stale;
}

} // namespace irscan
