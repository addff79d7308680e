// The baseline for a scan: one thread that reads, parses and verifies each module under a folder in
// the obvious way, with the same static LLVM and the default allocator. It has none of irscan in
// it.
//
//   plain_loop FOLDER
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include <array>
#include <filesystem>
#include <stdexcept>

static bool is_valid(const std::filesystem::path& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path.string());
  if (!buffer)
    return false;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  llvm::SMDiagnostic error;
  const std::unique_ptr<llvm::Module> module =
      path.extension() == ".ll"
          ? llvm::parseAssembly(**buffer, error, context)
          : llvm::expectedToOptional(llvm::parseBitcodeFile(**buffer, context)).value_or(nullptr);
  return module && !llvm::verifyModule(*module);
}

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  if (argc != 2) {
    llvm::errs() << "usage: plain_loop FOLDER\n";
    return 2;
  }
  // Otherwise the parser would verify too, and abort on a broken module.
  const std::array<const char*, 2> flags = {argv[0], "-disable-auto-upgrade-debug-info"};
  llvm::cl::ParseCommandLineOptions(flags.size(), flags.data());
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { throw std::runtime_error(reason); });

  size_t modules = 0;
  size_t valid = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1])) {
    const std::filesystem::path& path = entry.path();
    if (!entry.is_regular_file() || (path.extension() != ".ll" && path.extension() != ".bc"))
      continue;
    ++modules;
    try {
      valid += is_valid(path) ? 1 : 0;
    } catch (const std::runtime_error& error) {
      llvm::errs() << path.string() << ": " << error.what() << '\n';
    }
  }
  llvm::outs() << valid << " of " << modules << " modules are valid\n";
}
