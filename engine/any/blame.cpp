// The verifier's text names neither a function nor a line. So each function is verified again by
// itself, and a complaint that comes up again belongs to that function. A debug record or an
// instruction that the complaint prints is then looked for in the function as LLVM prints it, which
// tells its number, and so its place. Other complaints go to the first global, label or metadata
// that they print, or else to the first instruction that mentions that metadata.
#include "engine/any/blame.h"

#include "engine/any/captured_errors.h"
#include "engine/any/complaints.h"
#include "engine/any/module.h"
#include "engine/any/places.h"
#include "engine/any/table.h"
#include "index/lex/ir_syntax.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>
#include <deque>
#include <map>

namespace irscan::any {
namespace {

using Tokens = std::vector<IrToken>;

/// One of the values under a message.
struct Subject {
  std::string_view text;
  Tokens tokens;
  bool is_instruction = false;
  std::string callee;
};

/// Equal for a value in two readings of one text. They may number metadata and attribute groups
/// differently, and one may lack the debug info, so such as `, !dbg !7` is left out.
std::string key_of_value(IrTokens tokens) {
  std::string key;
  for (const IrToken& token : tokens) {
    const bool is_metadata = token.kind == IrToken::Kind::metadata;
    const bool is_numbered = token.kind == IrToken::Kind::attribute_group ||
                             (is_metadata && ascii::is_digit(token.text[1]));
    if (is_metadata && key.ends_with(" , "))
      return key.substr(0, key.size() - 2);
    key.append(is_numbered ? token.text.substr(0, 1) : token.text).push_back(' ');
  }
  return key;
}

std::vector<Subject> subjects_of(std::string_view detail) {
  std::vector<Subject> subjects;
  while (!detail.empty()) {
    detail.remove_prefix(size_of_leading_types(rest_of_line(detail, 0)));
    // An instruction is indented by two blanks, and its further lines by more or end in a bracket.
    const bool is_indented = detail.starts_with("  ") && !detail.starts_with("    ");
    size_t end = next_line_start(detail, 0);
    while (is_indented &&
           (detail.substr(end).starts_with("    ") || detail.substr(end).starts_with("  ]")) &&
           !trim_start(detail.substr(end)).starts_with('#'))
      end = next_line_start(detail, end);
    const std::string_view text = detail.substr(0, end);
    detail.remove_prefix(end);

    Subject subject{trim(text)};
    IrLexer lexer(text);
    while (const IrToken token = lexer.next_code())
      subject.tokens.push_back(token);
    IrReader reader(text);
    if (const IrStatement* statement = is_indented ? reader.next() : nullptr) {
      subject.is_instruction = statement->opcode != nullptr;
      if (const IrToken* callee = callee_of(*statement))
        subject.callee = callee->name();
    }
    if (!subject.tokens.empty())
      subjects.push_back(std::move(subject));
  }
  return subjects;
}

/// Only the first value counts: which blocks a bad phi is printed with depends on their addresses.
std::string complaint_key(const Complaint& complaint) {
  const std::vector<Subject> subjects = subjects_of(complaint.detail);
  return complaint.message + (subjects.empty() ? "" : key_of_value(subjects[0].tokens));
}

bool may_concern_debug_info(const Complaint& complaint) {
  return contains_text(complaint.detail, "!DI") || contains_text(complaint.detail, "#dbg_") ||
         contains_text(complaint.message, "dbg") || contains_text(complaint.message, "DI");
}

/// The first instruction named, unless a later one uses it: then the fault is in that use.
const Subject* instruction_at_fault(const std::vector<Subject>& subjects) {
  const Subject* chosen = nullptr;
  for (const Subject& subject : subjects) {
    const auto is_chosen = [&](const IrToken& token) {
      return token.text == chosen->tokens[0].text;
    };
    if (subject.is_instruction &&
        (chosen == nullptr ||
         (chosen->tokens[0].kind == IrToken::Kind::local &&
          std::any_of(subject.tokens.begin() + 1, subject.tokens.end(), is_chosen))))
      chosen = &subject;
  }
  return chosen;
}

/// Such as "ptr @g".
const IrToken* global_of(const Subject& subject) {
  const IrToken& last = subject.tokens.back();
  const bool is_global = !subject.is_instruction && last.kind == IrToken::Kind::global &&
                         type_end(subject.tokens, 0) + 1 == subject.tokens.size();
  return is_global ? &last : nullptr;
}

class Blamer {
public:
  Blamer(LLVMModuleRef module, std::string_view text, const Reading& reading)
      : module_(module), is_text_(!text.empty()), written_(text, reading, module), names_(module) {}

  /// `function` is null for a complaint about the whole module. `detail` is the complaint's, with
  /// metadata numbered as in this module.
  void blame(Complaint& complaint, std::string_view detail, LLVMValueRef function) {
    const std::vector<Subject> subjects = subjects_of(detail);
    const Subject* instruction = instruction_at_fault(subjects);
    if (const IrToken* first = subjects.empty() ? nullptr : global_of(subjects[0]);
        first && !function)
      function = api.GetNamedFunction(module_, first->name().c_str());
    if (function != nullptr)
      complaint.function = name_of(function).empty()
                               ? names_.operand_text(nullptr, function).substr(1)
                               : name_of(function);

    if (function != printed_function_)
      print_statements(function);
    const auto record = std::ranges::find(subjects, IrToken::Kind::debug_record,
                                          [](const Subject& one) { return one.tokens[0].kind; });
    if (record != subjects.end())
      complaint.place = place_of_statement(*record, complaint.message);
    else if (instruction != nullptr)
      complaint.place = place_of_statement(*instruction, complaint.message);
    if (instruction != nullptr)
      complaint.callee = instruction->callee;
    for (const Subject& subject : subjects) {
      if (const IrToken* global = global_of(subject);
          global && complaint.callee.empty() &&
          api.GetNamedFunction(module_, global->name().c_str()))
        complaint.callee = global->name();
      if (complaint.place.line == 0)
        complaint.place = place_of_other(subject, function);
    }
    for (const Subject& subject : subjects)
      if (complaint.place.line == 0)
        complaint.place = mentions_.lookup(subject.tokens[0].text);
    if (complaint.place.line == 0 && function != nullptr) {
      complaint.place = written_.of_function(function);
      complaint.is_only_enclosing = complaint.place.line != 0 && api.IsDeclaration(function) == 0;
    }
    if (is_text_ && names_numbered_metadata(complaint.detail))
      complaint.renumbered_detail = renumber_metadata(detail, [&](std::string_view printed) {
        return std::string(written_.of_metadata(printed).name);
      });
  }

private:
  TextPlace place_of_statement(const Subject& subject, const std::string& message) {
    const std::vector<TextPlace>& twins = statements_[subject.text];
    if (twins.empty())
      return {};
    // Where several are printed alike, a repeated complaint is taken to be about the next of them.
    return twins[std::min(times_blamed_[message + std::string(subject.text)]++, twins.size() - 1)];
  }

  void print_statements(LLVMValueRef function) {
    printed_function_ = function;
    statements_.clear();
    mentions_.clear();
    times_blamed_.clear();
    if (function == nullptr)
      return;
    const std::string text = take_text(api.PrintValueToString(function));
    IrReader reader(text);
    size_t records = 0;
    for_each_instruction(function, [&](LLVMValueRef instruction) {
      while (const IrStatement* statement = reader.next()) {
        if (statement->opcode == nullptr && statement->kind != IrStatement::Kind::debug_record)
          continue;
        const TextPlace place = statement->opcode != nullptr
                                    ? written_.of_instruction(function, instruction)
                                    : written_.of_record(function, records++);
        statements_[text_of(statement->tokens)].push_back(place);
        for (const IrToken& token : statement->tokens)
          if (token.kind == IrToken::Kind::metadata && ascii::is_digit(token.text[1]))
            mentions_.try_emplace(token.text, place);
        if (statement->opcode != nullptr)
          break;
      }
    });
  }

  TextPlace place_of_other(const Subject& subject, LLVMValueRef function) {
    const IrTokens tokens = subject.tokens;
    if (const IrToken* global = global_of(subject))
      return written_.of_top_level("@" + global->name());
    if (tokens.size() == 2 && tokens[0].is("label"))
      return written_.of_label(function, tokens[1].name());
    if (tokens.size() < 3 || tokens[0].kind != IrToken::Kind::metadata || !tokens[1].is('='))
      return {};
    const TextPlace named = written_.of_top_level("!" + tokens[0].name());
    return named.line != 0 ? named : written_.of_metadata(tokens[0].text).place;
  }

  LLVMModuleRef module_;
  bool is_text_;
  WrittenPlaces written_;
  OperandNames names_;
  // The rest is about one function, by the text that LLVM prints for it.
  LLVMValueRef printed_function_ = nullptr;
  llvm::StringMap<std::vector<TextPlace>> statements_;
  llvm::StringMap<TextPlace> mentions_; ///< the first of each numbered metadata
  llvm::StringMap<size_t> times_blamed_;
};

} // namespace

void place_complaints(std::vector<Complaint>& complaints, LLVMModuleRef module,
                      std::string_view bytes, const ModuleForm& form) {
  // Each function's verifier would walk the debug info that they all share, which is quadratic.
  if (!drop_outdated_debug_info(module) && std::ranges::none_of(complaints, may_concern_debug_info))
    api.StripModuleDebugInfo(module);
  std::map<std::string, std::deque<Complaint*>> unclaimed;
  for (Complaint& complaint : complaints)
    if (complaint.kind == Complaint::Kind::verifier)
      unclaimed[complaint_key(complaint)].push_back(&complaint);

  Blamer blamer(module, form.is_bitcode ? "" : bytes, form.reading);
  const auto claim = [&](std::string_view printed_again, LLVMValueRef function) {
    for (const Complaint& again : split_complaints(printed_again)) {
      const auto alike = unclaimed.find(complaint_key(again));
      if (alike == unclaimed.end())
        continue;
      blamer.blame(*alike->second.front(), again.detail, function);
      alike->second.pop_front();
      if (alike->second.empty())
        unclaimed.erase(alike);
    }
  };
  // To print anything of a function LLVM numbers the whole module, so a large module can afford
  // that for only so many. The complaints about later functions get neither function nor place.
  constexpr size_t most_bytes_numbered = size_t{128}
                                         << 20; // of text, which is five times its bitcode
  size_t affordable = 1 + most_bytes_numbered / (1 + bytes.size() * (form.is_bitcode ? 5 : 1));
  CapturedErrors errors;
  for (LLVMValueRef function : functions_of(module))
    if (!unclaimed.empty() && api.VerifyFunction(function, LLVMReturnStatusAction) != 0) {
      if (affordable-- == 0)
        return;
      api.VerifyFunction(function, LLVMPrintMessageAction);
      claim(errors.take(), function);
    }
  if (char* printed = nullptr; !unclaimed.empty()) {
    api.VerifyModule(module, LLVMReturnStatusAction, &printed);
    claim(take_text(printed), nullptr);
  }
}

} // namespace irscan::any
