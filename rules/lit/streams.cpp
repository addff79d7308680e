#include "rules/lit/streams.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/pieces.h"
#include "rules/lit/sed.h"
#include "rules/lit/tools.h"
#include "rules/lit/workbench.h"
#include "support/paths.h"
#include "support/text.h"

namespace irscan {
namespace {

constexpr int64_t cost_of_a_file = 1024;

struct Operand {
  std::string_view name; ///< empty for standard input
  Stream stream;
};

std::string joined_arguments(const ShellCommand& command) {
  std::string text;
  for (const std::string_view argument : command.arguments)
    (text += text.empty() ? "" : " ") += argument;
  return text;
}

/// Whether a command's standard output is free of the module or code that it writes.
bool writes_elsewhere(const ShellCommand& command) {
  return command.has_flag("disable-output") || command.value_of("o").value_or("-") != "-";
}

class Follower {
public:
  Follower(std::string_view file_name, std::string_view text)
      : file_name_(file_name), bench_(file_name, text, streams.materials) {}

  void follow(const ShellCommand& command) {
    command_ = &command;
    input_ = !command.input.empty() ? open(command.input) : command.is_piped ? pipe_ : Stream();
    Stream output = run(plain_tool_name(command.tool));
    const bool shares_file = !command.output.empty() && command.error_output == command.output;
    if (!command.error_output.empty() && !shares_file)
      bench_.save(command.error_output, {.errors_of = &command});
    if (shares_file || (command.merges_errors && command.output.empty()))
      output = {output.material, output.errors_of ? output.errors_of : &command,
                !writes_elsewhere(command), output.is_assembled};
    pipe_ = output;
    if (command.output.empty())
      return;
    pipe_ = {.errors_of = command.merges_errors ? &command : nullptr};
    const Stream old = command.appends ? open(command.output) : Stream();
    bench_.save(command.output, old.material ? concatenate({old, output}) : output);
  }

  TestStreams streams;

private:
  Stream run(std::string_view tool) {
    const std::span<const std::string_view> arguments = command_->arguments;
    if (is_filecheck(*command_))
      return check();
    if (tool == "sed" || tool == "grep")
      return filter();
    if (tool == "cat")
      return concatenate(streams_or_input(plain_arguments()));
    if (tool == "echo" || tool == "printf")
      return echo();
    if (tool == "tee")
      return tee();
    if (tool == "split-file")
      split();
    else if (tool == "cp" || tool == "mv" || tool == "ln")
      copy();
    else if (tool == "cd" && !arguments.empty())
      bench_.change_folder(arguments[0]);
    else
      return run_other(tool);
    return {};
  }

  Stream open(std::string_view path) { return path == "-" ? input_ : bench_.open(path); }
  Stream give_up(Material* input) { return bench_.give_up(input, command_->tool); }
  Stream concatenate(const std::vector<Stream>& pieces) {
    return bench_.concatenate(pieces, command_->tool);
  }

  void hand_over(const Operand& operand, bool is_read_as_ir) {
    if (operand.stream.material)
      streams.handovers.push_back({command_, operand.stream.material, operand.name, is_read_as_ir,
                                   operand.stream.is_assembled});
  }

  std::vector<std::string_view> plain_arguments() const {
    std::vector<std::string_view> plain;
    for (const std::string_view argument : command_->arguments)
      if (ShellOption(argument).name.empty())
        plain.push_back(argument);
    return plain;
  }

  std::vector<Stream> streams_or_input(const std::vector<std::string_view>& paths) {
    std::vector<Stream> opened;
    for (const std::string_view path : paths)
      hand_over({path, opened.emplace_back(open(path))}, false);
    return paths.empty() ? std::vector{input_} : opened;
  }

  Stream echo() {
    const std::string words = joined_arguments(*command_);
    std::string_view text = words;
    const bool is_printf = command_->tool == "printf";
    const bool has_escapes = is_printf || consume(text, "-e ");
    const bool ends_line = !is_printf && !consume(text, "-n ");
    Material echoed{{.variant = std::string(command_->tool) + ' ' + words, .is_rewritten = true}};
    echoed.stems_from_file = false;
    if (is_printf && command_->arguments.size() != 1)
      return {};
    for (size_t escape; has_escapes && (escape = text.find("\\n")) != text.npos;) {
      append_text(echoed.source, std::string(text.substr(0, escape)) + '\n', command_->line);
      text.remove_prefix(escape + 2);
    }
    append_text(echoed.source, std::string(text) + (ends_line ? "\n" : ""), command_->line);
    return bench_.make(std::move(echoed));
  }

  Stream tee() {
    for (const std::string_view path : plain_arguments())
      bench_.save(path, input_);
    return input_;
  }

  Stream filter() {
    const SedProgram program(*command_);
    const Stream input = concatenate(streams_or_input(program.files));
    if (input.errors_of && command_->tool == "grep")
      streams.inspections.push_back({input.errors_of, command_, nullptr, input.has_output});
    if (!input.material)
      return {};
    std::optional<ModuleSource> edited;
    if (input.material->other_file.empty() && input.material->altered_by.empty())
      edited = program.run(input.material->source, bench_.budget);
    Stream output = input;
    if (!edited) {
      output = give_up(input.material);
    } else if (edited->bytes() != input.material->source.bytes()) {
      std::string step(program.inverts ? "grep -v" : command_->tool);
      for (const std::string_view script : program.scripts)
        (step += ' ') += script;
      add_step(edited->variant, step);
      input.material->is_ingredient = true;
      output = bench_.make({std::move(*edited),
                            {},
                            {},
                            input.material->stems_from_file,
                            input.material->keeps_line_numbers});
    }
    if (program.edits_in_place && program.files.size() == 1)
      bench_.save(program.files[0], output);
    return output;
  }

  void split() {
    const std::vector<std::string_view> paths = plain_arguments();
    Material* whole = paths.size() == 2 ? open(paths[0]).material : nullptr;
    if (!whole || !whole->other_file.empty() || bench_.budget < 0)
      return;
    bench_.budget -= whole->source.bytes().size();
    const bool keeps_line_numbers = command_->has_flag("leading-lines");
    for (ModuleSource& part : split_into_parts(whole->source)) {
      whole->is_ingredient = true;
      bench_.budget -= cost_of_a_file;
      const std::string path = join_path(paths[1], part.part);
      bench_.save(path,
                  bench_.make({std::move(part), {}, whole->altered_by, true, keeps_line_numbers}));
    }
  }

  /// MLIR's tools read each chunk as a module of its own. False if the command does not.
  bool hand_over_chunks(const Operand& operand) {
    const Material& whole = *operand.stream.material;
    if (!command_->has_flag("split-input-file") || !whole.other_file.empty() || bench_.budget < 0)
      return false;
    bench_.budget -= whole.source.bytes().size();
    for (ModuleSource& chunk : split_into_chunks(whole.source)) {
      bench_.budget -= cost_of_a_file;
      hand_over({operand.name, bench_.make({std::move(chunk), {}, whole.altered_by})}, true);
    }
    return true;
  }

  void copy() {
    std::vector<std::string_view> paths = plain_arguments();
    if (paths.size() < 2)
      return;
    const std::string_view target = paths.back();
    paths.pop_back();
    // Whether the target is a folder is not known, so the copy goes by both names.
    for (const std::string_view path : paths) {
      const Stream stream = streams_or_input({path})[0];
      bench_.save(join_path(target, file_name(bench_.resolve(path))), stream);
      bench_.save(target, stream);
    }
  }

  Stream check() {
    Stream checked = input_;
    if (const auto path = !bench_.has_files() ? std::nullopt : command_->value_of("input-file"))
      checked = open(*path);
    if (!checked.errors_of && !checked.material)
      return {};
    hand_over({{}, checked}, false);
    const Material* check_file = nullptr;
    for (const std::string_view path : plain_arguments())
      if (const Material* named = open(path).material; named && named->other_file.empty())
        check_file = named;
    if (checked.errors_of)
      streams.inspections.push_back({checked.errors_of, command_, check_file, checked.has_output});
    return {};
  }

  bool is_named_as_ir(const Operand& operand) const {
    const Material& material = *operand.stream.material;
    return has_ir_suffix(operand.name) || operand.stream.is_assembled ||
           has_ir_suffix(!material.other_file.empty()    ? material.other_file
                         : !material.source.part.empty() ? material.source.part
                                                         : file_name_);
  }

  /// Whether a command could read nothing but `argument`, as in `opt -S %t/module`.
  bool is_only_input(std::string_view argument) const {
    const std::optional<std::string_view> output = command_->value_of("o");
    const auto is_other_file = [&](std::string_view word) {
      return word != argument && !word.starts_with('-') && word != output &&
             word.find_first_of("%/.") != word.npos;
    };
    return command_->input.empty() && !command_->is_piped &&
           std::ranges::none_of(command_->arguments, is_other_file);
  }

  /// Gathers what a command is given that could be IR, and returns the file after `-o`.
  std::string_view find_operands(ToolKind kind) {
    operands_.clear();
    std::string_view previous_option;
    std::string_view output_path;
    for (const std::string_view argument : command_->arguments) {
      const ShellOption option(argument);
      if (previous_option == "o" || (option.name == "o" && option.value)) {
        output_path = option.value.value_or(argument);
      } else if (option.value && has_ir_suffix(*option.value)) {
        hand_over({*option.value, open(*option.value)}, kind != ToolKind::reads_no_ir);
      } else if (option.name.empty() && argument != "-" && previous_option != "test-arg") {
        const Operand operand{argument, open(argument)};
        // Any other file that follows an option is more likely that option's value.
        if (operand.stream.material &&
            (is_named_as_ir(operand) ||
             (kind != ToolKind::unknown && (previous_option.empty() || argument == "%s")) ||
             (kind == ToolKind::reads_one && is_only_input(argument))))
          operands_.push_back(operand);
      }
      previous_option = option.value ? "" : option.name;
    }
    const Operand piped{{}, input_};
    if (input_.material && (kind != ToolKind::unknown || is_named_as_ir(piped)) &&
        (operands_.empty() || std::ranges::count(command_->arguments, "-") != 0))
      operands_.push_back(piped);
    return output_path;
  }

  Stream run_other(std::string_view tool) {
    const ToolKind kind = kind_of_tool(tool);
    const std::string_view output_path = find_operands(kind);
    Stream output;
    for (const Operand& operand : operands_) {
      const bool may_be_bitcode =
          operand.stream.is_assembled || !operand.stream.material->other_file.empty();
      const bool reads_ir = kind == ToolKind::reads_bitcode
                                ? may_be_bitcode
                                : kind != ToolKind::reads_no_ir && kind != ToolKind::rewrites_text;
      if (kind != ToolKind::unknown || !hand_over_chunks(operand))
        hand_over(operand, reads_ir);
      if (kind == ToolKind::rewrites_text && !output.material)
        output = give_up(operand.stream.material);
      else if (reads_ir && tool.starts_with("llvm-") && passes_module_on(describe_use(*command_)))
        output = {.material = operand.stream.material, .is_assembled = tool == "llvm-as"};
    }
    if (output_path.empty() || output_path == "-")
      return output;
    bench_.save(output_path, output);
    return {};
  }

  std::string_view file_name_;
  Workbench bench_;
  const ShellCommand* command_ = nullptr;
  Stream input_;
  Stream pipe_;
  std::vector<Operand> operands_;
};

} // namespace

TestStreams follow_streams(const TestScript& script, std::string_view file_name,
                           std::string_view text) {
  Follower follower(file_name, text);
  for (const ShellCommand& command : script.commands)
    follower.follow(command);
  std::ranges::sort(follower.streams.inspections, {}, [](const Inspection& inspection) {
    return std::pair(inspection.writer, inspection.checker);
  });
  return std::move(follower.streams);
}

} // namespace irscan
