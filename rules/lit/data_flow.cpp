// The commands are simulated in order, on a file system that exists only in memory. Given
//
//   RUN: sed s/TY/i8/ %s > %t
//   RUN: not opt %t 2>&1 | FileCheck %s
//
// irscan knows `sed`, so it works out the edited text and saves it as %t. It does not run `opt`; it
// records that `opt` is given that text, and that the pipe holds opt's messages. At FileCheck it
// records who checks those messages. A file or pipe of which nothing is known holds an empty
// Stream, and commands that read it are not recorded.
#include "rules/lit/data_flow.h"

#include "index/lex/lit/checks.h"
#include "rules/lit/pieces.h"
#include "rules/lit/sed.h"
#include "rules/lit/tools.h"
#include "support/paths.h"
#include "support/text.h"

#include <map>
#include <utility>

namespace irscan {
namespace {

/// What each part, chunk or piece takes from the budget, so that there cannot be millions of them.
constexpr int64_t cost_of_a_file = 1024;

/// What a pipe or a file holds, as far as it is known.
struct Stream {
  Content* content = nullptr;
  WrittenText written;
  bool is_assembled = false; ///< it holds `content` as bitcode
  Relay relay = Relay::none;
};

/// The files that the commands so far would have made, and what each would hold.
class VirtualFiles {
public:
  /// Starts `contents` with the whole file, and adds to them all that is made.
  VirtualFiles(std::string_view file_name, std::string_view text, std::deque<Content>& contents);

  /// One spelling for each file: it starts with %S, %t or the like, or with a slash.
  std::string resolve(std::string_view path) const;
  void change_folder(std::string_view path) { folder_ = resolve(path).substr(0, longest_path); }
  bool has_files() const { return !files_.empty(); }

  Stream open(std::string_view path);
  void save(std::string_view path, const Stream& stream);
  Stream make(Content content);

  /// The output of a tool that irscan cannot simulate. It is a copy of the input with `altered_by`
  /// set, so that the input is still verified, but a failure gets the status `unknown`.
  Stream mark_as_altered(Content* input, std::string_view tool);
  Stream concatenate(const std::vector<Stream>& pieces, std::string_view tool);

  int64_t budget; ///< the bytes that may still be read and written

private:
  Stream join_unseen(Content* main, const std::vector<Stream>& pieces, std::string_view tool);

  static constexpr size_t longest_path = 1024; ///< so that a series of `cd` cannot grow it for ever
  std::string_view file_name_;
  std::deque<Content>& contents_;
  std::map<std::string, Stream> files_;
  std::string folder_ = "%T";
};

VirtualFiles::VirtualFiles(std::string_view file_name, std::string_view text,
                           std::deque<Content>& contents)
    : budget(DataFlow::work_allowed_for(text)), file_name_(file_name), contents_(contents) {
  contents_.push_back({.source = {.in_file = text}});
}

std::string VirtualFiles::resolve(std::string_view path) const {
  if (path.starts_with("%s"))
    return "%S/" + std::string(file_name_) + std::string(path.substr(2));
  const bool is_absolute = path.starts_with('%') || path.starts_with('/');
  const std::string whole = is_absolute ? std::string(path) : folder_ + '/' + std::string(path);
  return whole.starts_with("%S/") ? "%S/" + normal_path(whole.substr(3)) : normal_path(whole);
}

Stream VirtualFiles::open(std::string_view path) {
  if (path == "%s")
    return {&contents_.front()};
  // Most tests have saved nothing worth knowing, which spares resolving their other paths.
  const bool may_be_source = path.starts_with("%S") || path.starts_with("%s") ||
                             (folder_.starts_with("%S") && !path.starts_with('%'));
  if (files_.empty() && !may_be_source)
    return {};
  const std::string resolved = resolve(path);
  if (const auto found = files_.find(resolved); found != files_.end())
    return found->second;
  if (!resolved.starts_with("%S/"))
    return {};
  if (resolved.substr(3) == file_name_)
    return open("%s");
  return files_[resolved] = make({.other_file = resolved.substr(3)});
}

void VirtualFiles::save(std::string_view path, const Stream& stream) {
  if (path != "/dev/null" && (stream.content || stream.written.writer || !files_.empty()))
    files_[resolve(path)] = stream;
}

Stream VirtualFiles::make(Content content) { return {&contents_.emplace_back(std::move(content))}; }

Stream VirtualFiles::mark_as_altered(Content* input, std::string_view tool) {
  if (!input)
    return {};
  Content stand_in = budget > 0 || !input->source.is_rewritten ? *input : contents_[0];
  if (budget <= 0)
    stand_in.joined_with = {};
  budget -= stand_in.source.rewritten.size() + cost_of_a_file * stand_in.joined_with.size();
  stand_in.is_intermediate = false;
  stand_in.altered_by = tool;
  return make(std::move(stand_in));
}

/// Each piece is read as a part of a text that irscan lacks, so each gets a stand-in.
Stream VirtualFiles::join_unseen(Content* main, const std::vector<Stream>& pieces,
                                 std::string_view tool) {
  const Stream whole = mark_as_altered(main, tool);
  for (const Stream& piece : pieces) {
    if (!piece.content || piece.content == main || budget <= 0)
      continue;
    Content* stand_in = mark_as_altered(piece.content, tool).content;
    std::vector<const Content*>& joined = whole.content->joined_with;
    joined.push_back(stand_in);
    std::ranges::copy(std::exchange(stand_in->joined_with, {}), std::back_inserter(joined));
  }
  return whole;
}

Stream VirtualFiles::concatenate(const std::vector<Stream>& pieces, std::string_view tool) {
  if (pieces.size() == 1)
    return pieces[0];
  // The result is named after the first piece that comes from the test rather than from `echo`.
  Content* main = nullptr;
  bool is_known = true;
  for (const Stream& piece : pieces) {
    Content* content = piece.content;
    is_known &= content && content->other_file.empty() && content->altered_by.empty() &&
                (budget -= content->source.bytes().size()) >= 0;
    if (content && (!main || !main->comes_from_file))
      main = content;
  }
  if (!is_known)
    return join_unseen(main, pieces, tool);
  Content whole{.source = empty_rewrite_of(main->source), .comes_from_file = main->comes_from_file};
  for (const Stream& piece : pieces) {
    append_source(whole.source, piece.content->source);
    piece.content->is_intermediate = true;
    const ModuleSource& added = piece.content->source;
    if (piece.content != main)
      add_step(whole.source.variant, !added.part.empty()     ? "cat " + added.part
                                     : added.variant.empty() ? "cat %s"
                                                             : added.variant);
  }
  return make(std::move(whole));
}

struct Operand {
  std::string_view name; ///< empty for standard input
  Stream stream;
};

std::string joined_arguments(const ShellCommand& command) {
  std::string text;
  for (const std::string_view argument : command.arguments)
    append_item(text, " ", argument);
  return text;
}

/// Whether a command's module or code goes to `-o FILE` or nowhere, rather than to standard output.
bool writes_elsewhere(const ShellCommand& command) {
  // Given `a.ll`, llvm-as writes `a.bc`.
  const bool names_own_output =
      plain_tool_name(command.tool) == "llvm-as" && command.input.empty() && !command.is_piped;
  const std::string_view output = command.value_of("o").value_or(names_own_output ? "" : "-");
  return command.has_flag("disable-output") || (output != "-" && output != "/dev/stdout");
}

class CommandSimulator {
public:
  CommandSimulator(std::string_view file_name, std::string_view text, bool is_named_as_ir)
      : is_test_named_as_ir_(is_named_as_ir), files_(file_name, text, flow.contents) {}

  void simulate(const ShellCommand& command) {
    command_ = &command;
    stdin_ = !command.input.empty() ? open(command.input) : command.is_piped ? pipe_ : Stream();
    const std::string_view tool = plain_tool_name(command.tool);
    Stream output = run(tool);
    if (files_.budget < 0 && !flow.past_limit)
      flow.past_limit = &command;
    const bool shares_file = !command.output.empty() && command.error_output == command.output;
    const bool merges = shares_file || (command.merges_errors && command.output.empty());
    // Output alone is worth following where it may be known to be empty.
    const bool may_be_silent = command.must_fail || command.may_fail ||
                               ((tool == "llvm-as" || tool == "opt") && writes_elsewhere(command));
    if (!output.written.writer && (merges || may_be_silent))
      output.written = {&command, merges, !writes_elsewhere(command)};
    // `2> %t.err` puts the messages in a file of their own.
    if (!command.error_output.empty() && !shares_file)
      save(command.error_output, {.written = {&command, true}}, command.appends_errors);
    if (command.output.empty()) {
      pipe_ = std::move(output);
      return;
    }
    // `2>&1 > %t |` leaves only the messages for the pipe, and `> %t 2>&1 |` leaves nothing.
    pipe_ = {.written = {&command, command.merges_errors}};
    save(command.output, output, command.appends);
  }

  DataFlow flow;

private:
  /// Returns the command's standard output.
  Stream run(std::string_view tool) {
    const std::span<const std::string_view> arguments = command_->arguments;
    if (is_filecheck(*command_))
      return filecheck();
    if (tool == "sed" || tool == "grep" || tool == "head")
      return filter();
    if (tool == "count")
      record_check(stdin_.written);
    if (tool == "cat")
      return concatenate(open_or_stdin(plain_arguments()));
    if (tool == "echo" || tool == "printf")
      return echo();
    if (tool == "tee")
      return tee();
    if (tool == "split-file")
      split_file();
    else if (tool == "cp" || tool == "mv" || tool == "ln")
      copy();
    else if (tool == "cd" && !arguments.empty())
      files_.change_folder(arguments[0]);
    else
      return run_other(tool);
    return {};
  }

  Stream open(std::string_view path) { return path == "-" ? stdin_ : files_.open(path); }
  Stream mark_as_altered(Content* input) { return files_.mark_as_altered(input, command_->tool); }
  Stream concatenate(const std::vector<Stream>& pieces) {
    Stream whole = files_.concatenate(pieces, command_->tool);
    // Messages are followed one tool at a time, so where they are joined they are lost from sight.
    if (pieces.size() > 1)
      for (const Stream& piece : pieces)
        record_unknown_check(piece.written);
    return whole;
  }

  void save(std::string_view path, const Stream& stream, bool appends) {
    const Stream old = appends ? open(path) : Stream();
    files_.save(path, old.content || old.written.writer ? concatenate({old, stream}) : stream);
  }

  void record_check(const WrittenText& text, const Content* check_file = nullptr) {
    if (text.writer && !command_->may_fail)
      flow.checks.push_back({text, command_, check_file});
  }

  /// The command takes a tool's messages, or the output of one that is allowed to fail, and irscan
  /// cannot tell what comes of that.
  void record_unknown_check(const WrittenText& text) {
    if (text.has_errors || (text.writer && text.writer->may_fail))
      record_check({text.writer, true, text.has_output, /*is_garbled=*/true});
  }

  void record_input(const Operand& operand, bool is_read_as_ir) {
    const Stream& stream = operand.stream;
    if (!stream.content)
      return;
    const auto record = [&](const Content* content) {
      flow.inputs.push_back(
          {command_, content, operand.name, is_read_as_ir, stream.is_assembled, stream.relay});
    };
    if (!stream.content->joined_with.empty() &&
        (files_.budget -= cost_of_a_file * stream.content->joined_with.size()) >= 0)
      std::ranges::for_each(stream.content->joined_with, record);
    record(stream.content);
  }

  /// The arguments that are not options.
  std::vector<std::string_view> plain_arguments() const {
    std::vector<std::string_view> plain;
    for (const std::string_view argument : command_->arguments)
      if (ShellOption(argument).name.empty())
        plain.push_back(argument);
    return plain;
  }

  std::vector<Stream> open_or_stdin(const std::vector<std::string_view>& paths) {
    std::vector<Stream> opened;
    for (const std::string_view path : paths)
      record_input({path, opened.emplace_back(open(path))}, false);
    return paths.empty() ? std::vector{stdin_} : opened;
  }

  Stream echo() {
    const std::string words = joined_arguments(*command_);
    std::string_view text = words;
    const bool is_printf = command_->tool == "printf";
    const bool has_escapes = is_printf || consume(text, "-e ");
    const bool ends_line = !is_printf && !consume(text, "-n ");
    Content echoed{{.variant = std::string(command_->tool) + ' ' + words, .is_rewritten = true}};
    echoed.comes_from_file = false;
    if (is_printf && command_->arguments.size() != 1)
      return {}; // formats are not simulated
    for (size_t escape; has_escapes && (escape = text.find("\\n")) != text.npos;) {
      append_text(echoed.source, std::string(text.substr(0, escape)) + '\n', command_->line);
      text.remove_prefix(escape + 2);
    }
    append_text(echoed.source, std::string(text) + (ends_line ? "\n" : ""), command_->line);
    return files_.make(std::move(echoed));
  }

  Stream tee() {
    for (const std::string_view path : plain_arguments())
      files_.save(path, stdin_);
    return stdin_;
  }

  Stream filter() {
    const SedProgram program(*command_);
    const Stream input = concatenate(open_or_stdin(program.files));
    // `not opt %s 2>&1 | grep "bad type"` checks a message, as FileCheck would.
    if (program.is_grep)
      record_check(input.written);
    Stream output = input.content ? edit(input, program) : Stream();
    output.written = input.written;
    constexpr size_t max_filters = 16;
    if (output.written.filters.size() == max_filters)
      output.written.is_garbled = true;
    else if (output.written.writer)
      output.written.filters.push_back(command_);
    if (program.edits_in_place && program.files.size() == 1)
      files_.save(program.files[0], output);
    return output;
  }

  Stream edit(const Stream& input, const SedProgram& program) {
    std::optional<ModuleSource> edited;
    if (input.content->other_file.empty() && input.content->altered_by.empty() &&
        input.relay == Relay::none)
      edited = program.run(input.content->source, files_.budget);
    Stream output = input;
    if (input.relay != Relay::none) {
      output.relay = Relay::edited; // a tool has printed it anew, so irscan lacks that text
    } else if (!edited) {
      output = mark_as_altered(input.content);
    } else if (edited->bytes() != input.content->source.bytes()) {
      std::string step(program.inverts ? "grep -v" : command_->tool);
      for (const std::string_view script : program.scripts)
        (step += ' ') += script;
      add_step(edited->variant, step);
      input.content->is_intermediate = true;
      output = files_.make({.source = std::move(*edited),
                            .comes_from_file = input.content->comes_from_file,
                            .blank_lines = input.content->blank_lines});
    }
    return output;
  }

  void split_file() {
    const std::vector<std::string_view> paths = plain_arguments();
    Content* whole = paths.size() == 2 ? open(paths[0]).content : nullptr;
    if (!whole || !whole->other_file.empty() || files_.budget < 0)
      return;
    files_.budget -= whole->source.bytes().size();
    const bool keeps_line_numbers = command_->has_flag("leading-lines");
    for (ModuleSource& part : split_into_parts(whole->source)) {
      whole->is_intermediate = true;
      files_.budget -= cost_of_a_file;
      const std::string path = join_path(paths[1], part.part);
      const uint32_t blank_lines = keeps_line_numbers ? part.file_line(1) - 1 : 0;
      files_.save(path, files_.make({.source = std::move(part),
                                     .altered_by = whole->altered_by,
                                     .blank_lines = blank_lines}));
    }
  }

  /// MLIR's tools read each chunk as a module of its own. False if the command does not.
  bool record_chunks(const Operand& operand) {
    const Content& whole = *operand.stream.content;
    if (!command_->has_flag("split-input-file") || !whole.other_file.empty() || files_.budget < 0)
      return false;
    files_.budget -= whole.source.bytes().size();
    for (ModuleSource& chunk : split_into_chunks(whole.source)) {
      files_.budget -= cost_of_a_file;
      record_input(
          {operand.name, files_.make({.source = std::move(chunk), .altered_by = whole.altered_by})},
          true);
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
      const Stream stream = open_or_stdin({path})[0];
      files_.save(join_path(target, file_name(files_.resolve(path))), stream);
      files_.save(target, stream);
    }
  }

  Stream filecheck() {
    Stream checked = stdin_;
    if (const auto path = !files_.has_files() ? std::nullopt : command_->value_of("input-file"))
      checked = open(*path);
    if (!checked.written.writer && !checked.content)
      return {};
    record_input({{}, checked}, false);
    const Content* check_file = nullptr;
    for (const std::string_view path : plain_arguments())
      if (const Content* named = open(path).content; named && named->other_file.empty() &&
                                                     named->altered_by.empty() &&
                                                     path != command_->value_of("input-file"))
        check_file = named;
    record_check(checked.written, check_file);
    return {};
  }

  bool is_named_as_ir(const Operand& operand) const {
    const Content& content = *operand.stream.content;
    const std::string& name = content.other_file.empty() ? content.source.part : content.other_file;
    return has_ir_suffix(operand.name) || operand.stream.is_assembled ||
           (name.empty() ? is_test_named_as_ir_ : has_ir_suffix(name));
  }

  /// Whether `argument` is the only file that a command could read, as in `opt -S %t/module`. It is
  /// empty for standard input.
  bool is_only_input(std::string_view argument) const {
    const std::optional<std::string_view> output = command_->value_of("o");
    const auto is_other_file = [&](std::string_view word) {
      return word != argument && !word.starts_with('-') && word != output &&
             word.find_first_of("%/.") != word.npos;
    };
    return (argument.empty() || (command_->input.empty() && !command_->is_piped)) &&
           std::ranges::none_of(command_->arguments, is_other_file);
  }

  /// irscan does not know which options take a value, so it must guess whether a file is an input.
  bool may_be_module(const Operand& operand, ToolKind kind, bool follows_option) const {
    if (is_named_as_ir(operand))
      return true; // `any-tool -x %t/a.ll`
    if (kind == ToolKind::unknown)
      return false; // `any-tool %t/data`
    if (!follows_option || operand.name == "%s")
      return true; // `opt %t/module` and `opt -S %s`
    // `opt -S %t/module` reads the file as IR, but `opt -profile %t/data < %s` does not.
    return kind == ToolKind::reads_one && is_only_input(operand.name);
  }

  /// Gathers what a command is given that could be IR, and returns the file after `-o`.
  std::string_view find_operands(ToolKind kind) {
    operands_.clear();
    std::string_view previous_option;
    std::string_view output_path;
    constexpr std::string_view blind_to_contents[] = {"chmod", "ls", "rm", "touch"};
    for (const std::string_view argument : command_->arguments) {
      const ShellOption option(argument);
      const bool is_for_other_program = previous_option == "test-arg"; // of llvm-reduce
      if (previous_option == "o" || (option.name == "o" && option.value)) {
        output_path = option.value.value_or(argument);
      } else if (option.value && has_ir_suffix(*option.value)) {
        // `--input=%t/a.ll`
        record_input({*option.value, open(*option.value)}, kind != ToolKind::reads_no_ir);
      } else if (option.name.empty() && argument != "-" && !is_for_other_program) {
        const Operand operand{argument, open(argument)};
        if (!is_one_of(command_->tool, blind_to_contents))
          record_unknown_check(operand.stream.written);
        if (operand.stream.content && may_be_module(operand, kind, !previous_option.empty()))
          operands_.push_back(operand);
      }
      previous_option = option.value ? "" : option.name;
    }
    // Standard input is read if no file is named, or if `-` is.
    const Operand piped{{}, stdin_};
    if (stdin_.content && (kind != ToolKind::unknown || is_named_as_ir(piped)) &&
        (operands_.empty() || std::ranges::count(command_->arguments, "-") != 0))
      operands_.push_back(piped);
    return output_path;
  }

  /// Any tool that is not simulated: records its inputs, and returns what is known of its output.
  Stream run_other(std::string_view tool) {
    const ToolKind kind = kind_of_tool(tool);
    const std::string_view output_path = find_operands(kind);
    if (tool != "count")
      record_unknown_check(stdin_.written);
    Stream output;
    for (const Operand& operand : operands_) {
      const std::string& other_file = operand.stream.content->other_file;
      const bool may_be_bitcode =
          operand.stream.is_assembled || (!other_file.empty() && !has_suffix(other_file, ".ll"));
      const bool reads_ir = kind == ToolKind::reads_bitcode
                                ? may_be_bitcode
                                : kind != ToolKind::reads_no_ir && kind != ToolKind::rewrites_text;
      if (kind != ToolKind::unknown || !record_chunks(operand)) {
        record_input(operand, reads_ir);
        flow.inputs.back().has_other_modules =
            kind == ToolKind::reads_many && (operands_.size() > 1 || !is_only_input(operand.name));
      }
      if (kind == ToolKind::rewrites_text && !output.content && operand.stream.relay == Relay::none)
        output = mark_as_altered(operand.stream.content);
      else if (const Relay relay = reads_ir ? relay_through(*command_) : Relay::none;
               relay != Relay::none)
        output = {.content = operand.stream.content,
                  .is_assembled = tool != "llvm-dis" && !command_->has_flag("S"),
                  .relay = std::max(relay, operand.stream.relay)};
    }
    if (output_path.empty() || output_path == "-")
      return output;
    if (command_->may_fail) // a later command may miss the file, as in `opt %s -o %t ; llc %t`
      output.written = {.writer = command_, .has_output = true, .is_garbled = true};
    files_.save(output_path, output);
    return {};
  }

  bool is_test_named_as_ir_;
  VirtualFiles files_;
  const ShellCommand* command_ = nullptr;
  Stream stdin_;
  Stream pipe_;
  std::vector<Operand> operands_;
};

} // namespace

DataFlow trace_data_flow(const TestScript& script, std::string_view file_name,
                         std::string_view text, bool is_named_as_ir) {
  CommandSimulator simulator(file_name, text, is_named_as_ir);
  for (const ShellCommand& command : script.commands)
    simulator.simulate(command);
  std::ranges::sort(simulator.flow.checks, {}, [](const CheckedStream& check) {
    return std::pair(check.writer(), check.checker);
  });
  return std::move(simulator.flow);
}

} // namespace irscan
