#include "scanner/modules/read_errors.h"

#include "rules/verifier/rule_id.h"
#include "scanner/inputs/packaging.h"
#include "support/version.h"

#include <fmt/format.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>

namespace irscan {

Diagnostic describe_parse_error(std::string_view message, const Reading& reading) {
  Diagnostic diagnostic{.rule = rule_id(Stage::parser, message), .message = std::string(message)};
  if (!reading.allow_incomplete_ir && (message.starts_with("use of undefined value '@") ||
                                       message.starts_with("use of undefined metadata")))
    diagnostic.hint = "if this is only a piece of a module, scan it with --allow-incomplete-ir";
  return diagnostic;
}

Diagnostic describe_bitcode_error(std::string_view message, std::string_view bitcode) {
  if (bitcode == archive_magic)
    message = "the archive is cut short or damaged";
  Diagnostic diagnostic{.rule = rule_id(Stage::parser, message), .message = std::string(message)};
  const std::string producer =
      llvm::expectedToOptional(llvm::getBitcodeProducerString({bitcode, ""})).value_or("");
  llvm::StringRef version = producer; // such as "LLVM23.1.0" or "LLVM23.1.0-rust-1.99.0-stable"
  unsigned major = 0;
  if (version.consume_front("LLVM") && !llvm::StringRef(version).consumeInteger(10, major) &&
      major > LLVM_VERSION_MAJOR) {
    diagnostic.message =
        fmt::format("{} (written by LLVM {}, which is newer than irscan's LLVM {})",
                    message.substr(0, message.find(" (Producer: ")), version.str(), llvm_version());
    diagnostic.hint = fmt::format("build irscan with LLVM {} or later (-DLLVM_DIR)", major);
  } else if (message.starts_with("can't skip to bit") || message.starts_with("Unexpected end")) {
    diagnostic.hint = "the file seems to be cut short";
  }
  return diagnostic;
}

Diagnostic describe_dropped_debug_info(unsigned version) {
  std::string message = fmt::format("ignoring debug info with an invalid version ({})", version);
  return {.rule = rule_id(Stage::verifier, message),
          .severity = Severity::warning,
          .message = std::move(message),
          .hint = "LLVM keeps debug info only if the module flag \"Debug Info Version\" is 3"};
}

} // namespace irscan
