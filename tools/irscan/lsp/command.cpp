// irscan lsp: a language server for IR and lit's tests.
#include "tools/irscan/commands.h"

#include "tools/irscan/common_flags.h"
#include "tools/irscan/lsp/server.h"

namespace irscan {

int lsp_command(CommandLine& line) {
  CheckOptions options;
  // Nothing else is checked while LLVM hangs on a buffer.
  options.scan.limits.timeout_seconds = 10;
  bool uses_stdio = true;
  line.flag("--stdio", uses_stdio, "Changes nothing; some editors add it");
  line.flag("--allow-incomplete-ir", options.scan.verify.allow_incomplete_ir,
            "Accept functions without their declarations and metadata, as JITs print them");
  add_limit_flags(line, options.scan.limits);
  const CommonFlags common(line, options.scan.workspace);
  line.footer("An editor starts it, and speaks the Language Server Protocol with it on standard "
              "input\nand output. It uses no index.\n\n"
              "Examples:\n"
              "  irscan lsp\n"
              "  irscan lsp --llvm build");
  line.parse();
  common.apply();
  check_incomplete_ir(options.scan.verify);
  options.lint.limits = options.scan.limits;
  serve_editor(options);
}

} // namespace irscan
