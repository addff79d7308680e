#include "scanner/editor/hover.h"

#include "index/lex/ir_tokens.h"
#include "scanner/inputs/intrinsic_names.h"
#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace irscan {
namespace {

using StatementKind = IrStatement::Kind;

constexpr size_t most_hover_bytes = 2000;
constexpr size_t most_hover_definitions = 8;
constexpr std::string_view attributes_comment = "; Function Attrs:";

/// The statement around a name, or its line where it lies in no module.
std::string_view statement_around(const BufferNames& names, const Occurrence& name) {
  const std::optional<Span> module = names.module_at(name.span.begin);
  if (module && !names.symbol_of(name).is_check_variable) {
    IrReader reader(module->in(names.text));
    reader.skip_towards(name.span.begin - module->begin);
    while (const IrStatement* statement = reader.next()) {
      IrTokens tokens = statement->tokens;
      if (statement->kind == StatementKind::define && tokens.back().is('{'))
        tokens = tokens.first(tokens.size() - 1);
      if (Span::of(text_of(tokens), names.text).end > name.span.begin)
        return text_of(tokens);
    }
  }
  return trim(line_around(names.text, name.span.begin));
}

std::optional<Hover> hover_on_definitions(const BufferNames& names, size_t cursor) {
  const std::vector<Occurrence> definitions = names.definitions_at(cursor);
  if (definitions.empty())
    return std::nullopt;
  Hover hover{names.name_at(cursor)->span};
  for (size_t i = 0; i < std::min(definitions.size(), most_hover_definitions); ++i) {
    const std::string_view statement = statement_around(names, definitions[i]);
    append_item(hover.code, "\n", statement.substr(0, most_hover_bytes));
    hover.code += statement.size() > most_hover_bytes ? "…" : "";
  }
  std::erase(hover.code, '\r');
  if (definitions.size() > most_hover_definitions)
    hover.remark = fmt::format("{} definitions in all.", definitions.size());
  return hover;
}

/// `@llvm.ctpop.i8` at the cursor, be it in code or in a check.
std::optional<Span> intrinsic_at(std::string_view text, size_t cursor) {
  size_t start = cursor + text.substr(cursor).starts_with('@');
  while (start > 0 && is_name_character(text[start - 1]))
    --start;
  if (start == 0 || text[start - 1] != '@' || !text.substr(start).starts_with(intrinsic_prefix))
    return std::nullopt;
  return Span{start - 1, ascii::run_end(text, start, is_name_character)};
}

/// A declaration with just the types that a `declare` or a call has.
std::string bare_declaration(const IrStatement& statement, const IrToken& name) {
  const std::vector<IrTokens> types = types_of(statement);
  if (types.empty() || &name == &statement.tokens.back()) // it is still being typed
    return {};
  if (statement.kind == StatementKind::declare) {
    const size_t open = &name - statement.tokens.data() + 1;
    std::string parameters;
    for_each_element(enclosed_by(statement.tokens, open), [&](IrTokens parameter) {
      const size_t end = std::max<size_t>(type_end(parameter, 0), 1); // `...` is no type
      append_item(parameters, ", ", text_of(parameter.first(end)));
    });
    return fmt::format("declare {} {}({})\n", text_of(types.front()), name.text, parameters);
  }
  std::string parameters;
  for (const IrOperand& operand : operands_of(statement))
    if (!operand.type.empty())
      append_item(parameters, ", ", text_of(operand.type));
  return fmt::format("declare {} {}({})\n", text_of(types.front()), name.text, parameters);
}

/// A module with nothing but the intrinsic as this one uses it, and the types that it may need. It
/// can be parsed however broken the rest is. Empty if the intrinsic is neither declared nor called.
std::string module_declaring(std::string_view intrinsic, std::string_view module) {
  std::string types;
  std::string declaration;
  IrReader reader(module);
  while (const IrStatement* statement = reader.next()) {
    const IrToken& first = statement->tokens.front();
    if (statement->kind == StatementKind::entity && first.kind == IrToken::Kind::local)
      types.append(text_of(statement->tokens)) += '\n';
    const bool declares = statement->kind == StatementKind::declare;
    const IrToken* name = declares ? statement->defined() : callee_of(*statement);
    if (name != nullptr && name->text == intrinsic && (declares || declaration.empty()))
      declaration = bare_declaration(*statement, *name);
  }
  return declaration.empty() ? "" : types + declaration;
}

/// The `declare` of a printed module, after the comment that spells out its attributes.
std::string printed_declaration(std::string_view printed) {
  std::string declaration;
  while (!printed.empty()) {
    const std::string_view line = take_until(printed, '\n');
    if (line.starts_with(attributes_comment) || line.starts_with("declare "))
      append_item(declaration, "\n", line.substr(0, line.rfind(" #")));
  }
  return declaration;
}

/// LLVM's C interface cannot describe an intrinsic that takes a type suffix. But LLVM gives each
/// declaration that it reads today's name, signature and attributes. One whose types do not fit
/// gets no attributes, and that may be what an upgrade leaves: LLVM 22 turns the old
/// `lifetime.start.p0` into `lifetime.start.i64`, and puts it right only at each call.
Hover hover_on_intrinsic(const BufferNames& names, Span span, const Limits& limits) {
  const std::string_view name = span.in(names.text).substr(1);
  const IntrinsicNames intrinsics = intrinsic_names(limits);
  const IntrinsicNames::Entry known = intrinsics.find(name);
  const std::string llvm = limits.chosen_llvm().title();
  if (known && !known.is_overloaded)
    return {span, printed_declaration(run_job(limits, DeclareIntrinsicJob{}, name).attachment),
            fmt::format("An intrinsic of {}.", llvm)};

  const Span module =
      names.module_at(span.begin).value_or(names.modules.empty() ? Span() : names.modules.front());
  const std::string alone = module_declaring(span.in(names.text), module.in(names.text));
  const JobOutcome outcome = run_job(limits, PrintJob{}, alone);
  const bool was_read = !alone.empty() && outcome.returned() && !outcome.reply<PrintJob>().error;
  const std::string printed = printed_declaration(outcome.attachment);
  const std::string code = printed.starts_with(attributes_comment) ? printed : "";
  if (was_read && !contains_text(printed, fmt::format("@{}(", name)))
    return {span, code,
            code.empty() ? fmt::format("{} replaces its calls on load.", llvm)
                         : fmt::format("{} turns it into this on load.", llvm)};
  if (known && was_read && code.empty())
    return {span, "", fmt::format("An intrinsic of {}, but these types may not fit it.", llvm)};
  return {span, code,
          known ? fmt::format("An intrinsic of {}, overloaded by its types.", llvm)
                : fmt::format("No intrinsic of {}.", llvm)};
}

/// `@llvm.used = ...` has an intrinsic's prefix too.
bool is_variable(const BufferNames& names, size_t cursor) {
  return std::ranges::any_of(names.definitions_at(cursor), [&](const Occurrence& definition) {
    return trim_start(rest_of_line(names.text, definition.span.end)).starts_with('=');
  });
}

} // namespace

std::optional<Hover> hover_at(const BufferNames& names, size_t cursor,
                              const CheckOptions& options) {
  const std::optional<Span> intrinsic = intrinsic_at(names.text, cursor);
  if (intrinsic && !is_variable(names, cursor))
    return hover_on_intrinsic(names, *intrinsic, options.limits_for(names.path));
  return hover_on_definitions(names, cursor);
}

} // namespace irscan
