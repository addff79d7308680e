// The commands. Each declares its flags on `line`, parses it, runs, and returns the exit code.
#pragma once

#include "tools/irscan/command_line.h"

#include <string_view>

namespace irscan {

int scan_command(CommandLine& line);
int rules_command(CommandLine& line);
int reduce_command(CommandLine& line);
int bench_command(CommandLine& line);
int serve_command(CommandLine& line);
int merge_command(CommandLine& line);
int search_command(CommandLine& line);
int xref_command(CommandLine& line);
int match_command(CommandLine& line);
int top_command(CommandLine& line);
int lint_command(CommandLine& line);
int lsp_command(CommandLine& line);

struct Command {
  std::string_view name;
  int (*run)(CommandLine& line);
  std::string_view summary;
};

/// The first one runs when no command is named.
constexpr Command commands[] = {
    {"scan", scan_command, "Verify every module under PATH with LLVM, and index the tree"},
    {"rules", rules_command, "List the rules that the tree triggers, and the checks it misses"},
    {"reduce", reduce_command, "Print a small module that fails as FILE does"},
    {"bench", bench_command, "Measure what the verifier's rules cost"},
    {"serve", serve_command, "Serve a web page and an HTTP API for searching the tree"},
    {"merge", merge_command, "Join the indexes and verdicts of a sharded scan"},
    {"search", search_command, "Find tokens, intrinsics, instructions, operands and types"},
    {"xref", xref_command, "Show where a name is defined and used"},
    {"match", match_command, "Find instructions by their operands"},
    {"top", top_command, "Count intrinsics, opcodes, types, passes or triples"},
    {"lint", lint_command, "Find tests that pass whatever the compiler does"},
    {"lsp", lsp_command, "Serve an editor with diagnostics, fixes, definitions and renaming"},
};

} // namespace irscan
