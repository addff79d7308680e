// irscan lsp: a language server for IR and lit's tests.
#include "tools/irscan/commands.h"

#include "tools/irscan/common_flags.h"
#include "tools/irscan/lint/rule_flags.h"
#include "tools/irscan/lsp/server.h"

namespace irscan {

int lsp_command(CommandLine& line) {
  CheckOptions options;
  // Nothing else is checked while LLVM hangs on a buffer.
  options.limits.timeout_seconds = 10;
  RuleFlags rule_flags(line);
  bool uses_stdio = true;
  line.flag("--stdio", uses_stdio, "Changes nothing; some editors add it");
  line.flag("--allow-incomplete-ir", options.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata, as JITs print them");
  add_limit_flags(line, options.limits);
  WorkspaceOptions unused;
  CommonFlags common(line, unused, Llvms::one_per_file);
  line.footer("An editor starts it, and speaks the Language Server Protocol with it on standard "
              "input\nand output. It uses no index.\n\n"
              "Examples:\n"
              "  irscan lsp\n"
              "  irscan lsp --llvm build");
  line.parse();
  common.apply();
  check_incomplete_ir(options.verify);
  options.switches = rule_flags.switches();
  if (common.names_llvm())
    options.limits.llvm = &first_llvm();
  serve_editor(options);
}

} // namespace irscan
