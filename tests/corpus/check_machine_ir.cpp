// check_machine_ir TREE: holds op: and xref against LLVM's MIR parser on every .mir file that it
// reads. It compares each instruction's opcode, and which instructions define and use each virtual
// register.
//
// LLVM numbers the registers anew, so each is known only by the list of its occurrences.
#include "index/lex/machine_lexer.h"
#include "index/lex/machine_syntax.h"
#include "index/xref/symbols.h"
#include "support/file_contents.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include <fcntl.h>
#include <filesystem>
#include <map>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace irscan {
namespace {

struct FunctionFacts {
  std::vector<std::string> opcodes;
  /// For each register, such as "3=" if the fourth instruction defines it, and "5" for a use.
  std::map<uint32_t, std::vector<std::string>> registers;

  void add(uint32_t number, size_t instruction, bool defines) {
    registers[number].push_back(fmt::format("{}{}", instruction, defines ? "=" : ""));
  }

  std::vector<std::vector<std::string>> nameless_registers() const {
    std::vector<std::vector<std::string>> lists;
    for (const auto& [number, list] : registers)
      std::ranges::sort(lists.emplace_back(list));
    std::ranges::sort(lists);
    return lists;
  }
};
using FileFacts = std::map<std::string, FunctionFacts>;

struct Totals {
  size_t files = 0;
  size_t instructions = 0;
  size_t registers = 0;
  size_t differing = 0;
};

/// The value that a RUN line first gives the option.
std::string option_in(std::string_view text, const std::string& name) {
  llvm::SmallVector<llvm::StringRef> groups;
  return llvm::Regex("-" + name + "[= ]\"?([-+,._a-zA-Z0-9]+)").match(text, &groups)
             ? groups[1].str()
             : "";
}

std::unique_ptr<llvm::TargetMachine> make_target(std::string_view text,
                                                 llvm::StringRef own_triple) {
  std::string named = option_in(text, "mtriple");
  if (named.empty())
    named = own_triple.empty() ? llvm::sys::getDefaultTargetTriple() : own_triple.str();
  llvm::Triple triple(llvm::Triple::normalize(named));
  std::string error;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(option_in(text, "march"), triple, error);
  if (target == nullptr)
    return nullptr;
#if LLVM_VERSION_MAJOR >= 21
  const llvm::Triple& spelt = triple;
#else
  const std::string& spelt = triple.str();
#endif
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      spelt, option_in(text, "mcpu"), option_in(text, "mattr"), {}, std::nullopt));
}

FunctionFacts facts_of(const llvm::MachineFunction& function) {
  FunctionFacts facts;
  for (const llvm::MachineBasicBlock& block : function)
    for (const llvm::MachineInstr& instruction : block.instrs()) {
      for (const llvm::MachineOperand& operand : instruction.operands())
        if (operand.isReg() && operand.getReg().isVirtual())
          facts.add(operand.getReg().id(), facts.opcodes.size(), operand.isDef());
      facts.opcodes.emplace_back(
          function.getSubtarget().getInstrInfo()->getName(instruction.getOpcode()));
    }
  return facts;
}

/// Nothing if LLVM cannot read it.
std::optional<FileFacts> parsed_facts(std::string_view text) {
  llvm::LLVMContext context;
  const auto parser = llvm::createMIRParser(llvm::MemoryBuffer::getMemBufferCopy(text), context);
  std::unique_ptr<llvm::TargetMachine> target;
  const auto module = parser->parseIRModule(
      [&](llvm::StringRef triple, llvm::StringRef) -> std::optional<std::string> {
        target = make_target(text, triple);
        if (!target)
          return std::nullopt;
        return target->createDataLayout().getStringRepresentation();
      });
  if (!module || !target)
    return std::nullopt;
#if LLVM_VERSION_MAJOR >= 20
  llvm::MachineModuleInfo machine_module(target.get());
#else
  llvm::MachineModuleInfo machine_module(static_cast<llvm::LLVMTargetMachine*>(target.get()));
#endif
  if (parser->parseMachineFunctions(*module, machine_module))
    return std::nullopt;
  FileFacts facts;
  for (const llvm::Function& function : *module)
    if (const llvm::MachineFunction* machine = machine_module.getMachineFunction(function))
      facts[function.getName().str()] = facts_of(*machine);
  return facts;
}

FileFacts lexed_facts(std::string_view text) {
  RegionMap document(text, Language::mir);
  const SymbolTable table = find_symbols(document);
  FileFacts all;
  MachineLine line;
  for (const MachineFunction& function : document.machine_code().functions()) {
    FunctionFacts& facts = all[function.name];
    for (std::string_view rest = function.body.in(text); !rest.empty();)
      for (const MachineInstruction& instruction :
           line.read(take_until(rest, '\n'), IrDialect::code)) {
        const Span span = Span::of(text_of(instruction.tokens), text);
        for (auto name = std::ranges::lower_bound(table.occurrences, Span{span.begin, span.begin},
                                                  std::less(), &Occurrence::span);
             name != table.occurrences.end() && span.contains(name->span); ++name)
          if (std::string_view written = name->span.in(text);
              consume(written, "%") &&
              read_machine_name(written).kind == MachineName::Kind::virtual_register)
            facts.add(name->symbol, facts.opcodes.size(),
                      name->role == Occurrence::Role::definition);
        facts.opcodes.emplace_back(instruction.opcode());
      }
  }
  return all;
}

/// Empty if there is none.
std::string first_difference(const FileFacts& parsed, const FileFacts& lexed) {
  for (const auto& [name, theirs] : parsed) {
    const auto ours = lexed.find(name);
    if (ours == lexed.end())
      return fmt::format("irscan lacks the function {}", name);
    if (ours->second.opcodes != theirs.opcodes)
      return fmt::format("{}: irscan: {}; LLVM: {}", name, ours->second.opcodes, theirs.opcodes);
    if (ours->second.nameless_registers() != theirs.nameless_registers())
      return fmt::format("{}: irscan: {}; LLVM: {}", name, ours->second.nameless_registers(),
                         theirs.nameless_registers());
  }
  return lexed.size() == parsed.size() ? "" : "irscan has more functions";
}

void compare(const std::string& path, Totals& totals) {
  const FileContents contents(path);
  const std::optional<FileFacts> parsed = parsed_facts(contents.bytes());
  if (!parsed)
    return;
  ++totals.files;
  for (const auto& [name, facts] : *parsed) {
    totals.instructions += facts.opcodes.size();
    totals.registers += facts.registers.size();
  }
  ++totals.differing; // which stands if irscan crashes
  if (const std::string difference = first_difference(*parsed, lexed_facts(contents.bytes()));
      difference.empty())
    --totals.differing;
  else
    fmt::print("{}: {}\n", path, difference);
}

int check(const char* tree) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  // LLVM ends the process on a file that it rejects, so each is read in a child.
  Totals& totals = *new (mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0)) Totals;
  size_t files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(tree)) {
    if (entry.path().extension() != ".mir")
      continue;
    ++files;
    if (fork() == 0) {
      dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
      compare(entry.path(), totals);
      std::fflush(stdout);
      _exit(0);
    }
    wait(nullptr);
  }
  fmt::print("{} instructions and {} virtual registers in the {} of {} files that LLVM reads; {} "
             "files differ\n",
             totals.instructions, totals.registers, totals.files, files, totals.differing);
  return totals.differing == 0 && totals.instructions > 0 ? 0 : 1;
}

} // namespace
} // namespace irscan

int main(int argc, char** argv) try {
  if (argc != 2)
    throw std::invalid_argument("usage: check_machine_ir TREE");
  return irscan::check(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "check_machine_ir: %s\n", error.what());
  return 2;
}
