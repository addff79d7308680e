// LLVM's parser keeps no places (or, from 22 on, only some). But it makes a body's first block, and
// adds each instruction, while its lexer stands at the start of what comes next, and the linker
// routes those calls through here. Globals and metadata are found by name, in a pass of the lexer
// alone.
#include "engine/tuned/source_map.h"

#include "engine/tuned/hook.h"

#include <llvm/AsmParser/LLParser.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/Support/SourceMgr.h>

namespace irscan::tuned {
namespace {

namespace token = llvm::lltok;
using llvm::LLParser;

constinit thread_local SourceMap* watcher = nullptr;

struct ParserInsides {
  const llvm::LLLexer& lexer;
  const std::map<unsigned, llvm::TrackingMDNodeRef>& numbered_metadata;
  const llvm::NumberedValues<llvm::GlobalValue*>& numbered_globals;
};
ParserInsides insides_of(const LLParser& parser);

// An explicit instantiation may name private members; its friend hands them out.
template <auto lexer, auto metadata, auto globals>
struct Opener {
  friend ParserInsides insides_of(const LLParser& parser) {
    return {parser.*lexer, parser.*metadata, parser.*globals};
  }
};
template struct Opener<&LLParser::Lex, &LLParser::NumberedMetadata, &LLParser::NumberedVals>;

const llvm::Metadata* numbered_metadata(const LLParser& parser, unsigned number) {
  const auto& nodes = insides_of(parser).numbered_metadata;
  const auto found = nodes.find(number);
  return found == nodes.end() ? nullptr : found->second.get();
}

/// LLVM's lexer on the text from some place on.
class Tokens {
public:
  Tokens(const char* from, std::string_view text, llvm::SourceMgr& sources, LLParser& parser)
      : lexer_({from, size_t(text.end() - from)}, sources, ignored_, parser.getContext()) {
    next();
  }

  void next() { lexer_.Lex(); }
  bool is(token::Kind kind) const { return lexer_.getKind() == kind; }
  bool at_end() const { return is(token::Eof) || is(token::Error); }
  const char* place() const { return lexer_.getLoc().getPointer(); }
  const llvm::LLLexer* operator->() const { return &lexer_; }

  /// Moves past such as `, !dbg !7, !range !{i8 0, i8 2}`, whose first comma may be gone.
  void skip_attachments() {
    while (is(token::comma) || is(token::MetadataVar)) {
      if (is(token::comma))
        next();
      next();
      next();
      if (is(token::APSInt))
        next();
      else
        skip_brackets();
    }
  }

  /// Moves past the next opening bracket and all that it encloses.
  void skip_brackets() {
    for (int depth = 0; !at_end(); next()) {
      depth += is(token::lparen) || is(token::lbrace);
      if ((is(token::rparen) || is(token::rbrace)) && --depth == 0)
        return next();
    }
  }

private:
  llvm::SMDiagnostic ignored_;
  llvm::LLLexer lexer_;
};

} // namespace

SourceMap::SourceMap(LLParser& parser, llvm::SourceMgr& sources, std::string_view text)
    : parser_(parser), sources_(sources), text_(text) {
  watcher = this;
}

void SourceMap::stop_watching() { watcher = nullptr; }

void SourceMap::body_begun() { statement_ = insides_of(parser_).lexer.getLoc().getPointer(); }

void SourceMap::instruction_added(const llvm::Instruction& instruction) {
  // The parser appends; an upgrade inserts before the instruction that it is about to erase.
  if (const llvm::Instruction* replaced = instruction.getNextNode()) {
    const char* place = definition(replaced);
    places_[&instruction] = place;
    return;
  }
  if (!statement_)
    return;
  const bool begins_block = !instruction.getPrevNode();
  if (begins_block || llvm::StringRef(",!#").contains(*statement_)) {
    Tokens tokens(statement_, text_, sources_, parser_);
    tokens.skip_attachments(); // of the last instruction, which was added before they were parsed
    if (begins_block)
      places_[instruction.getParent()] = tokens.place();
    if (tokens.is(token::LabelStr) || tokens.is(token::LabelID))
      tokens.next();
    for (; tokens.is(token::hash); tokens.skip_brackets())
      pending_records_.push_back(tokens.place());
    statement_ = tokens.place();
  }
  places_[&instruction] = statement_;
  statement_ = insides_of(parser_).lexer.getLoc().getPointer();
}

void SourceMap::record_added(const llvm::DbgRecord& record) {
  const char* place = nullptr;
  if (pending_records_.empty()) {
    place = definition(record.getInstruction()); // the call of llvm.dbg.* that it replaces
  } else {
    place = pending_records_.front();
    pending_records_.pop_front();
  }
  places_[&record] = place;
}

void SourceMap::add_top_level(const llvm::Module& module) {
  const char* function_start = nullptr;
  for (Tokens tokens(text_.begin(), text_, sources_, parser_); !tokens.at_end();) {
    const char* place = tokens.place();
    const void* object = nullptr;
    bool is_global = false;
    if (tokens.is(token::kw_define) || tokens.is(token::kw_declare)) {
      function_start = place;
    } else if (tokens.is(token::GlobalVar) || tokens.is(token::GlobalID)) {
      is_global = true;
      object = tokens.is(token::GlobalID)
                   ? insides_of(parser_).numbered_globals.get(tokens->getUIntVal())
                   : static_cast<const llvm::Value*>(module.getNamedValue(tokens->getStrVal()));
    } else if (tokens.is(token::MetadataVar)) {
      object = module.getNamedMetadata(tokens->getStrVal());
    } else if (tokens.is(token::exclaim)) {
      tokens.next();
      if (!tokens.is(token::APSInt))
        continue;
      object = numbered_metadata(parser_, tokens->getAPSIntVal().getLimitedValue());
    }
    tokens.next();

    if (is_global && function_start)
      place = std::exchange(function_start, nullptr);
    else if (!tokens.is(token::equal))
      continue;
    // An erased instruction may have left its address behind, so an old entry is overwritten.
    if (object)
      places_[object] = place;
  }
}

llvm::StringMap<std::string> SourceMap::metadata_names(const llvm::Module& module) const {
  llvm::StringMap<std::string> names;
  llvm::ModuleSlotTracker slots(&module);
  for (const auto& [number, node] : insides_of(parser_).numbered_metadata) {
    if (!node)
      continue;
    std::string printed;
    llvm::raw_string_ostream stream(printed);
    node->printAsOperand(stream, slots, &module);
    names[printed] = "!" + std::to_string(number);
  }
  return names;
}

using InstructionIterator = llvm::BasicBlock::iterator;

IRSCAN_HOOK(void, make_block,
            "_ZN4llvm10BasicBlockC1ERNS_11LLVMContextERKNS_5TwineEPNS_8FunctionEPS0_",
            (llvm::BasicBlock * block, llvm::LLVMContext& context, const llvm::Twine& name,
             llvm::Function* function, llvm::BasicBlock* before)) {
  if (watcher && function && function->empty())
    watcher->body_begun();
  real_make_block(block, context, name, function, before);
}

IRSCAN_HOOK(InstructionIterator, insert_instruction,
            "_ZN4llvm11Instruction10insertIntoEPNS_10BasicBlockENS_21ilist_iterator_w_bitsINS_"
            "12ilist_detail12node_optionsIS0_Lb0ELb0EvLb1ES1_EELb0ELb0EEE",
            (llvm::Instruction * instruction, llvm::BasicBlock* block, InstructionIterator at)) {
  if (!watcher)
    return real_insert_instruction(instruction, block, at);
  const InstructionIterator inserted = real_insert_instruction(instruction, block, at);
  watcher->instruction_added(*instruction);
  return inserted;
}

IRSCAN_HOOK(void, insert_record,
            "_ZN4llvm10BasicBlock21insertDbgRecordBeforeEPNS_9DbgRecordENS_21ilist_iterator_w_"
            "bitsINS_12ilist_detail12node_optionsINS_11InstructionELb0ELb0EvLb1ES0_EELb0ELb0EEE",
            (llvm::BasicBlock * block, llvm::DbgRecord* record, InstructionIterator at)) {
  real_insert_record(block, record, at);
  if (watcher)
    watcher->record_added(*record);
}

} // namespace irscan::tuned
