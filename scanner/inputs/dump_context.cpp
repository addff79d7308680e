#include "scanner/inputs/dump_context.h"

#include "index/lex/ir_lexer.h"
#include "support/text.h"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_set>
#include <utility>

namespace irscan {
namespace {

using Kind = IrToken::Kind;

/// What a dump of functions refers to, gathered line by line.
struct References {
  std::vector<std::string_view> locals; ///< the types are among them
  std::set<std::string> comdats;
  std::set<std::string_view> functions; ///< those that the dump defines or declares
  /// Globals for which LLVM's stand-in will not do, each with its properties. Numbered ones must
  /// be defined in order, so shorter names come first.
  std::map<std::pair<size_t, std::string_view>, std::string> globals;

  void add_line(std::string_view line);
};

void References::add_line(std::string_view line) {
  bool names_function = line.starts_with("define ") || line.starts_with("declare ");
  std::string_view function;
  std::string address_space;
  bool is_thread_local = false;
  IrLexer lexer(line);
  while (const IrToken token = lexer.next_code()) {
    if (token.kind == Kind::local) {
      locals.push_back(token.text);
    } else if (token.kind == Kind::comdat) {
      comdats.emplace(token.text);
    } else if (token.is("comdat") && !function.empty()) {
      comdats.insert("$" + std::string(function.substr(1)));
    } else if (token.is("ptr") || token.is(',')) {
      address_space.clear();
    } else if (token.is("addrspace") && lexer.next_code().is('(')) {
      address_space = fmt::format("addrspace({}) ", lexer.next_code().text);
    } else if (token.kind == Kind::global && std::exchange(names_function, false)) {
      functions.insert(function = token.text);
    } else if (token.kind == Kind::global && token.text.starts_with("@llvm.")) {
      is_thread_local = token.text.starts_with("@llvm.threadlocal.address");
    } else if (token.kind == Kind::global) {
      const bool is_numbered = token.text.find_first_not_of("0123456789", 1) == token.text.npos;
      const bool is_callee = line.substr(lexer.offset()).starts_with('(');
      if (is_thread_local)
        globals[{token.text.size(), token.text}] = "thread_local " + address_space;
      else if (is_numbered || (!address_space.empty() && !is_callee))
        globals.try_emplace({token.text.size(), token.text}, is_callee ? "" : address_space);
    }
  }
}

std::vector<std::string_view> locals_of(std::string_view line) {
  References references;
  references.add_line(line);
  return std::move(references.locals);
}

} // namespace

DumpContext::DumpContext(size_t log_size) : bytes_left_(8 * log_size + (64 << 20)) {}

void DumpContext::learn_from(std::string_view module) {
  target_lines_.clear();
  while (!module.empty()) {
    const std::string_view line = trim_end(take_until(module, '\n'));
    if (line.starts_with("target "))
      target_lines_.push_back(line);
    else if (line.starts_with('%'))
      types_[IrLexer(line).next_code().text] = line;
    else if (line.starts_with('@') || line.starts_with("define "))
      break; // LLVM prints types before these
  }
}

void DumpContext::add_types(std::string& line, std::vector<std::string_view> names) {
  std::unordered_set<std::string_view> added;
  while (!names.empty() && line.size() < bytes_left_) {
    const auto type = types_.find(names.back());
    names.pop_back();
    if (type == types_.end() || !added.insert(type->first).second)
      continue;
    line.append(type->second) += ' ';
    std::ranges::copy(locals_of(type->second), std::back_inserter(names));
  }
}

std::string DumpContext::complete(std::string_view functions) {
  References references;
  std::string body;
  while (!functions.empty()) {
    const std::string_view line = take_until(functions, '\n');
    if (!trim_start(line).starts_with("#dbg_")) {
      references.add_line(line);
      body += line;
    }
    body += '\n';
  }

  std::string definitions;
  for (const std::string_view line : target_lines_)
    if (definitions.size() < bytes_left_)
      definitions.append(line) += ' ';
  add_types(definitions, std::move(references.locals));
  bytes_left_ -= std::min(bytes_left_, definitions.size());
  for (const std::string& comdat : references.comdats)
    definitions += comdat + " = comdat any ";
  for (const auto& [key, properties] : references.globals)
    if (!references.functions.contains(key.second))
      definitions += fmt::format("{} = external {}global i8 ", key.second, properties);
  return definitions + '\n' + body;
}

bool uses_undefined_type(std::string_view module, std::string_view line) {
  // A value follows its type; a type follows a keyword of its instruction, or a bracket.
  constexpr std::string_view before_a_type[] = {
      "alloca", "load", "store", "getelementptr", "inbounds",    "nuw",         "nusw", "volatile",
      "x",      "(",    "{",     "phi",           "insertvalue", "extractvalue"};
  const std::string_view definitions = rest_of_line(module, 0);
  IrLexer lexer(line);
  for (IrToken before, token; (token = lexer.next_code()); before = token)
    if (token.kind == Kind::local && std::ranges::count(before_a_type, before.text) > 0 &&
        !contains_text(definitions, std::string(token.text) + " = type "))
      return true;
  return false;
}

} // namespace irscan
