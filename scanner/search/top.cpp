#include "scanner/search/top.h"

#include "index/lex/ir_syntax.h"
#include "index/lex/lit/checks.h"
#include "index/lex/machine_syntax.h"
#include "scanner/inputs/intrinsic_names.h"
#include "scanner/search/file_filters.h"
#include "support/text.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace irscan {
namespace {

/// Counts in one document. Occurrences are first counted by their spelling, which needs no copy.
/// Each distinct spelling is then turned into its name, as "llvm.abs.i32" is into "llvm.abs".
class DocumentCounter {
public:
  DocumentCounter(TopSubject subject, const SearchedDocument& document, bool counts_ir,
                  bool counts_machine_ir)
      : subject_(subject), regions_(document.text, document.language), counts_ir_(counts_ir),
        counts_machine_ir_(counts_machine_ir) {}

  void count_code() {
    if (counts_ir_)
      for (const Span module : regions_.ir_modules())
        count_module(module.in(regions_.ir_text()));
    if (counts_machine_ir_)
      for (const MachineFunction& function : regions_.machine_code().functions())
        for (std::string_view rest = function.body.in(regions_.machine_code().text());
             !rest.empty();)
          count_machine_line(take_until(rest, '\n'), IrDialect::code);
    name_the_counted(IrDialect::code);
  }

  void count_checks() {
    const std::string_view text = regions_.text();
    for (std::string_view rest = text; !rest.empty();) {
      const auto check = regions_.check_on(Span::of(take_until(rest, '\n'), text));
      if (!check)
        continue;
      if (counts_machine_ir_)
        count_machine_line(check->pattern, IrDialect::check);
      if (subject_ == TopSubject::intrinsic) {
        for (const std::string_view name : checked_intrinsics(check->pattern, intrinsic_names({})))
          count_name(name);
        continue;
      }
      IrReader reader(check->pattern, IrDialect::check);
      while (const IrStatement* statement = reader.next())
        if (is_plausible_ir(*statement))
          count(*statement);
    }
    name_the_counted(IrDialect::check);
  }

  const std::unordered_map<std::string, uint64_t>& names() const { return names_; }

private:
  void name_the_counted(IrDialect dialect) {
    for (const auto& [written, count] : std::exchange(written_, {}))
      names_[name_of(written, dialect)] += count;
  }

  void count_module(std::string_view text) {
    IrReader reader(text);
    size_t wanted = 0; // for intrinsics: the next "llvm.", up to which the reader may skip
    while (const IrStatement* statement = reader.next()) {
      count(*statement);
      const size_t end = Span::of(statement->tokens.back().text, text).end;
      if (subject_ != TopSubject::intrinsic || end <= wanted)
        continue;
      wanted = find_text(text, intrinsic_prefix, end);
      if (wanted == std::string_view::npos)
        return;
      reader.skip_towards(wanted);
    }
  }

  void count(const IrStatement& statement) {
    if (subject_ == TopSubject::type) {
      for (const IrTokens type : types_of(statement))
        ++written_[text_of(type)];
    } else if (subject_ == TopSubject::op && statement.opcode) {
      ++written_[statement.opcode->name];
    } else if (subject_ == TopSubject::intrinsic) {
      count_name(called_intrinsic(statement));
    }
  }

  void count_machine_line(std::string_view line, IrDialect dialect) {
    for (const MachineInstruction& instruction : machine_line_.read(line, dialect)) {
      if (subject_ != TopSubject::type)
        count_name(subject_ == TopSubject::op ? instruction.opcode()
                                              : called_intrinsic(instruction));
      else
        for (const IrTokens type : types_of(instruction))
          count_name(text_of(type));
    }
  }

  void count_name(std::string_view name) {
    if (!name.empty())
      ++written_[name];
  }

  std::string name_of(std::string_view written, IrDialect dialect) const {
    if (subject_ != TopSubject::type)
      return std::string(subject_ == TopSubject::op ? written
                                                    : intrinsic_names({}).base_name(written));
    std::vector<IrToken> tokens;
    IrLexer lexer(written, dialect);
    while (const IrToken token = lexer.next_code())
      tokens.push_back(token);
    return spell_type(tokens);
  }

  TopSubject subject_;
  RegionMap regions_;
  bool counts_ir_;
  bool counts_machine_ir_;
  MachineLine machine_line_;
  std::unordered_map<std::string_view, uint64_t> written_;
  std::unordered_map<std::string, uint64_t> names_;
};

SearchTotals count_in_text(TopSubject subject, const Query& query, const Search& search,
                           Tally& tally) {
  const std::vector<const Atom*> atoms = query.all_atoms();
  const RegionSet regions = ir_regions_of(atoms);
  const MachineIr asked = machine_ir_of(atoms);
  auto count = [&](const SearchedDocument& document, const FileHits&) {
    // `lang:mir` lets a log through for the sake of its machine functions alone.
    const bool is_log =
        asked == MachineIr::by_language && may_have_machine_dumps(document.path, document.language);
    DocumentCounter counter(subject, document, /*counts_ir=*/!is_log,
                            /*counts_machine_ir=*/asked != MachineIr::unasked);
    if (regions.has(Region::code))
      counter.count_code();
    if (regions.has(Region::check) && !is_log)
      counter.count_checks();
    tally.add(document.path, !document.part.empty(), counter.names());
  };
  return search.run([](FileHits&&) { return true; }, count);
}

SearchTotals count_in_records(TopSubject subject, const Search& search, Tally& tally) {
  std::unordered_map<std::string_view, const FileRecord*> uncounted;
  for (const Candidate& candidate : search.candidates())
    if (candidate.record)
      uncounted.emplace(candidate.path, candidate.record);
  return search.run([&](FileHits&& hits) {
    if (const auto file = uncounted.extract(hits.path)) {
      std::unordered_map<std::string, uint64_t> names;
      for (const std::string_view name :
           subject == TopSubject::pass ? passes_of(*file.mapped()) : triples_of(*file.mapped()))
        names.emplace(name, 1);
      tally.add(hits.path, false, names);
    }
    return true;
  });
}

} // namespace

TopResult count_top(TopSubject subject, const Query& query, Workspace workspace,
                    SearchOptions options) {
  options.files_only = true;
  options.visits_machine_ir = !needs_findings(subject);
  options.wants_records = needs_findings(subject);
  // The first call decides where the names come from, and the later ones have no index at hand.
  if (subject == TopSubject::intrinsic)
    intrinsic_names(options.limits, workspace.index.get());
  const Search search(query, std::move(workspace), std::move(options));
  Tally tally;
  TopResult result{.notices = search.notices()};
  result.totals = needs_findings(subject) ? count_in_records(subject, search, tally)
                                          : count_in_text(subject, query, search, tally);
  result.counts = tally.sorted();
  return result;
}

std::vector<Count> find_unused(TopSubject subject, const std::vector<Count>& counts) {
  std::vector<std::string_view> names;
  if (subject == TopSubject::intrinsic)
    names = intrinsic_names({}).names();
  else
    std::ranges::transform(opcodes(), std::back_inserter(names), &Opcode::name);
  std::unordered_set<std::string_view> used;
  for (const Count& count : counts)
    used.insert(count.name);
  std::vector<Count> unused;
  for (const std::string_view name : names)
    if (!used.contains(name))
      unused.push_back({std::string(name)});
  return unused;
}

} // namespace irscan
