// Picks the command, runs it, and turns errors into messages and exit codes.
#include "engine/jobs.h"
#include "support/error.h"
#include "support/json.h"
#include "support/output.h"
#include "support/terminal.h"
#include "support/text.h"
#include "support/version.h"
#include "tools/irscan/commands.h"
#include "tools/irscan/common_flags.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

namespace irscan {
namespace {

void print_text(std::string_view text) {
  Output output;
  output.write(text);
  output.flush();
}

/// The end of the help that `irscan help` gives.
std::string list_commands() {
  std::string list =
      "Commands (scan runs when none is named; 'irscan help COMMAND' describes one):\n";
  for (const Command& command : commands)
    list += fmt::format("  {:<8}{}\n", command.name, command.summary);
  return list + "\n'irscan --version' names irscan's version and LLVM's.";
}

/// For the hidden switch --describe-commands, from which packaging/generate.py writes the man page
/// and the shells' completions.
std::string commands_as_json() {
  JsonWriter json(JsonLayout::indented(2));
  json.document([&] {
    json.member("version", irscan_version());
    json.objects("commands", commands, [&](const Command& command) {
      json.member("name", command.name).member("summary", command.summary);
      // A command declares its flags as it runs, and --help stops it right after that.
      CommandLine line(command.name, command.summary, {"--help"});
      try {
        command.run(line);
      } catch (const HelpWanted&) {
        line.describe(json);
      }
    });
  });
  return json.take();
}

/// Such as " (ulimit -v is 330000, ulimit -u is 3)".
std::string limits_in_force() {
  std::string list;
  for (const auto& [resource, flag] :
       {std::pair(RLIMIT_AS, 'v'), {RLIMIT_DATA, 'd'}, {RLIMIT_NPROC, 'u'}})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      append_item(list, ", ",
                  fmt::format("ulimit -{} is {}", flag, limit.rlim_cur >> (flag == 'u' ? 0 : 10)));
  return list.empty() ? "" : " (" + list + ")";
}

std::string_view word_at(const std::vector<std::string>& words, size_t place) {
  return place < words.size() ? std::string_view(words[place]) : "";
}

/// Rewrites `help [COMMAND]` at `place` as `[COMMAND] --help`.
void rewrite_help(std::vector<std::string>& words, size_t place) {
  if (word_at(words, place) != "help")
    return;
  words.erase(words.begin() + place);
  const std::string_view name = word_at(words, place);
  if (!name.empty() && !name.starts_with('-') &&
      std::ranges::count(commands, name, &Command::name) == 0)
    throw Error(fmt::format("there is no command '{}'; 'irscan help' lists them", name));
  words.emplace_back("--help");
}

int run(std::vector<std::string> words) {
  // Common flags may come before the command's name, as in `irscan --index DIR search QUERY`.
  const size_t place = CommonFlags::count_leading(words);
  rewrite_help(words, place);
  if (word_at(words, place) == "--version" || word_at(words, place) == "-V") {
    print_text(fmt::format("irscan {} (LLVM {})\n", irscan_version(), llvm_version()));
    return 0;
  }
  if (word_at(words, place) == "--describe-commands") {
    print_text(commands_as_json());
    return 0;
  }

  const Command* command = std::ranges::find(commands, word_at(words, place), &Command::name);
  const bool named = command != std::end(commands);
  if (named)
    words.erase(words.begin() + place);
  else
    command = commands;
  CommandLine line(command->name, command->summary, std::move(words));
  if (!named)
    line.footer(list_commands());
  try {
    return command->run(line);
  } catch (const HelpWanted&) {
    print_text(line.help());
    return 0;
  }
}

} // namespace
} // namespace irscan

int main(int argc, char** argv) {
  using namespace irscan;
  int exit_code = 2;
  try {
    become_worker_if_asked(argc, argv);
    signal(SIGXFSZ, SIG_IGN); // passing `ulimit -f` is then an error, like a full disk
    signal(SIGCHLD, SIG_DFL); // were it ignored, waitpid could not tell how a worker ended
    exit_code = run({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    notice("out of memory" + limits_in_force());
  } catch (const std::exception& error) {
    // Neither the system nor oneTBB says which limit a thread or a process has met.
    const bool lacks_tasks = contains_text(error.what(), "esource temporarily unavailable");
    notice(error.what() + (lacks_tasks ? limits_in_force() : ""));
  }
  end_all_workers();
  return exit_code;
}
