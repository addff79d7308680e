// The route that describes one intrinsic: how LLVM declares it, and where the tree uses it.
#include "tools/irscan/serve/api/result_page.h"

#include "index/lex/regions.h"
#include "index/query/matcher.h"
#include "scanner/inputs/intrinsic_names.h"
#include "support/paths.h"
#include "support/text.h"

#include <map>

namespace irscan {
namespace {

constexpr size_t most_files_printed = 8;
constexpr size_t most_declarations = 4;

bool declares(std::string_view line, std::string_view name, IntrinsicNames intrinsics) {
  const bool is_declaration = trim(take_until(line, '@')).starts_with("declare ");
  return is_declaration && intrinsics.base_name(trim(take_until(line, '('))) == name;
}

/// The declarations of `name` in a module as LLVM prints it, each after the comment that LLVM
/// writes its attributes in.
void add_declarations(std::vector<std::string>& found, std::string_view printed,
                      std::string_view name, IntrinsicNames intrinsics) {
  for (std::string_view previous; !printed.empty() && found.size() < most_declarations;) {
    const std::string_view line = take_until(printed, '\n');
    if (declares(line, name, intrinsics)) {
      std::string text(previous.starts_with("; Function Attrs:") ? previous : "");
      append_item(text, "\n", line.substr(0, line.rfind(" #")));
      found.push_back(std::move(text));
    }
    previous = line;
  }
}

/// LLVM's C interface cannot describe an intrinsic that takes a type suffix. But LLVM gives every
/// declaration that it reads today's signature and attributes, so the smallest valid module that
/// calls the intrinsic is read and printed.
std::vector<std::string> declarations_of(const Call& call, const Atom& intrinsic,
                                         IntrinsicNames intrinsics) {
  const Query query = Query::group({intrinsic, {Field::verdict, "valid"}});
  const Search search(query, call.snapshot.scan()->workspace, call.search_options(query));
  std::vector<Candidate> candidates = search.candidates();
  std::ranges::stable_sort(candidates, {}, [](const Candidate& file) { return file.stamp.size; });
  Limits limits = call.snapshot.limits();
  limits.timeout_seconds = std::min(limits.timeout_seconds, call.deadline.seconds() / 2);

  std::vector<std::string> found;
  size_t printed = 0;
  const auto print = [&](const SearchedDocument& document, const FileHits&) {
    ++printed;
    RegionMap regions(document.text, document.language);
    for (const Span module : regions.ir_modules()) {
      if (!found.empty() || call.deadline.has_passed())
        return;
      const JobOutcome outcome = run_job(limits, PrintJob{}, module.in(document.text));
      add_declarations(found, outcome.attachment, intrinsic.value, intrinsics);
    }
  };
  call.run_llvm([&] {
    for (const Candidate& file : candidates)
      if (found.empty() && printed < most_files_printed && !call.deadline.has_passed() &&
          call.snapshot.resolve(file.absolute))
        search.search_file(file, print);
  });
  return found;
}

struct WrittenLine {
  std::string path;
  std::string part;
  HitLine line;
};

std::optional<WrittenLine> first_line(const Call& call, const Query& query,
                                      const std::function<bool(const HitLine&)>& is_wanted) {
  std::optional<WrittenLine> found;
  const Search search(query, call.snapshot.scan()->workspace, call.search_options(query));
  search.run([&](FileHits&& hits) {
    const auto line = std::ranges::find_if(hits.lines, is_wanted);
    if (line != hits.lines.end() && call.snapshot.resolve(call.file(hits.path).absolute))
      found = WrittenLine{std::move(hits.path), std::move(hits.part), std::move(*line)};
    return !found;
  });
  return found;
}

/// A declaration as the tree has it, or else a call, or else a CHECK line.
std::optional<WrittenLine> example_of(const Call& call, const Atom& intrinsic,
                                      IntrinsicNames intrinsics) {
  const Query declarations = Query::group(
      {{Field::full, "declare"}, {Field::full, '@' + intrinsic.value, Atom::Form::quoted}});
  std::optional<WrittenLine> found = first_line(call, declarations, [&](const HitLine& line) {
    return declares(line.text, intrinsic.value, intrinsics);
  });
  for (const char* region : {"code", "check"})
    if (!found)
      found = first_line(call, Query::group({intrinsic, {Field::in, region}}),
                         [](const HitLine&) { return true; });
  return found;
}

struct IntrinsicUses {
  struct Tally {
    uint64_t lines = 0;
    uint64_t files = 0;
  };
  Tally calls;
  Tally checks;

  void add(const IntrinsicUses& other) {
    calls = {calls.lines + other.calls.lines, calls.files + other.calls.files};
    checks = {checks.lines + other.checks.lines, checks.files + other.checks.files};
  }
  void write(JsonWriter& json) const {
    for (const auto& member : {std::pair("calls", calls), std::pair("checks", checks)})
      json.key(member.first).object([&] {
        json.member("lines", member.second.lines).member("files", member.second.files);
      });
  }
};

using UsesByPath = std::map<std::string, IntrinsicUses>;

UsesByPath uses_by_file(const Call& call, const Atom& intrinsic, std::string_view folder) {
  UsesByPath uses;
  const auto count = [&](const Query& query, IntrinsicUses::Tally IntrinsicUses::* kind) {
    SearchOptions options = call.search_options(query);
    options.admits = [&, is_served = std::move(options.admits)](const Candidate& file) {
      return (folder.empty() || is_within(file.path, folder)) && is_served(file);
    };
    options.lines_per_file = 0;
    options.find_spans = false;
    Search(query, call.snapshot.scan()->workspace, std::move(options)).run([&](FileHits&& hits) {
      IntrinsicUses::Tally& tally = uses[hits.path].*kind;
      tally = {tally.lines + hits.count(), 1};
      return true;
    });
  };
  count(Query::group({intrinsic}), &IntrinsicUses::calls);
  count(Query::group({intrinsic, {Field::in, "check"}}), &IntrinsicUses::checks);
  return uses;
}

} // namespace

Reply intrinsic_route(const Call& call) {
  const IntrinsicNames intrinsics =
      intrinsic_names(call.snapshot.limits(), call.snapshot.scan()->workspace.index.get());
  const std::string typed = full_intrinsic_name(call.address.required("name"));
  const Atom intrinsic{Field::intrinsic, std::string(intrinsics.base_name(typed)),
                       Atom::Form::quoted};
  const std::string_view within = without_slashes(call.address.text("path"));
  if (!within.empty() && call.snapshot.files_in(within).empty())
    throw HttpError(404, "no folder '" + std::string(within) + "' is in the index");

  const UsesByPath files = uses_by_file(call, intrinsic, within);
  const std::string_view folder =
      files.empty() ? within : common_folder(files.begin()->first, files.rbegin()->first);
  IntrinsicUses total;
  UsesByPath entries;
  for (const auto& [path, uses] : files) {
    total.add(uses);
    entries[path.substr(0, path.find('/', folder.size() + 1))].add(uses);
  }
  const IntrinsicNames::Entry known = intrinsics.find(intrinsic.value);
  const std::vector<std::string> declarations =
      known ? declarations_of(call, intrinsic, intrinsics) : std::vector<std::string>();
  const std::optional<WrittenLine> example =
      declarations.empty() ? example_of(call, intrinsic, intrinsics) : std::nullopt;
  call.deadline.check();

  return json_reply([&](JsonWriter& json) {
    json.member("name", intrinsic.value).member("known", bool(known));
    json.member("overloaded", known.is_overloaded).values("declarations", declarations);
    if (example)
      json.key("example").object([&] {
        write_path(json, example->path);
        json.member_or_null("part", example->part).member("line", example->line.number);
        json.member("text", example->line.text);
      });
    else
      json.member("example", std::nullopt);
    write_path(json, folder);
    total.write(json);
    json.objects("entries", entries, [&](const auto& entry) {
      write_path(json, entry.first);
      entry.second.write(json.member("folder", !files.contains(entry.first)));
    });
  });
}

} // namespace irscan
