// The routes that read one file.
#include "tools/irscan/serve/api/call.h"

#include "index/xref/symbols.h"
#include "scanner/lint/lint.h"
#include "scanner/scan/disagreements.h"
#include "scanner/scan/stored_file.h"
#include "scanner/search/xref.h"
#include "support/hash.h"
#include "support/paths.h"
#include "support/utf8.h"
#include "tools/irscan/serve/api/result_page.h"

#include <fmt/format.h>

#include <ranges>
#include <sys/stat.h>

namespace irscan {
namespace {

/// A served file as it is on disk now, and the part of it that the request names.
class OpenFile {
public:
  OpenFile(const Call& call, std::string_view path)
      : file_(call.file(path)), text_(open(call, file_)) {
    text_.disassemble(call.snapshot.scan()->workspace.index.get());
    documents_ = text_.documents();
    const std::string_view part = call.address.text("part");
    auto chosen = part.empty() ? documents_.begin()
                               : std::ranges::find(documents_, part, &FileText::View::part);
    // The module "a.test, b.ll" of an archive lies in the text of the member "a.test".
    if (chosen == documents_.end())
      chosen = std::ranges::find_if(documents_, [&](const FileText::View& member) {
        return member.language != Language::bc && part.starts_with(std::string(member.part) + ", ");
      });
    if (chosen != documents_.end())
      document_ = *chosen;
    else if (!part.empty())
      throw HttpError(404, fmt::format("{} has no part '{}'", file_.path, part));
    if (document_ && document_->text.size() > max_reply_size)
      document_.reset();
  }

  const ScannedFile& scanned() const { return file_; }
  const std::vector<FileText::View>& documents() const { return documents_; }
  Language language() const { return document_ ? document_->language : text_.language(); }
  bool has_text() const { return document_.has_value(); }

  FileText::View document() const {
    if (!document_)
      throw HttpError(422, fmt::format("{}: {}", file_.path, problem()));
    return *document_;
  }

  /// Differs whenever the text does.
  std::string version() const { return fmt::format("{:016x}", hash_bytes(document().text)); }

  /// A line and column mean something only in the text that the client has.
  void check_version(std::string_view expected) const {
    if (!expected.empty() && expected != version())
      throw HttpError(409, fmt::format("{} has changed since it was shown", file_.path));
  }

  /// Why some or all of the text is missing.
  std::string problem() const {
    if (has_text() || !text_.problem().empty())
      return text_.problem();
    return documents_.empty() ? "binary"
                              : fmt::format("larger than the limit of {} MB", max_reply_size >> 20);
  }

private:
  static FileText open(const Call& call, const ScannedFile& file) {
    const std::optional<std::string> path = call.snapshot.resolve(file.absolute);
    if (!path)
      throw HttpError(404, fmt::format("'{}' is no longer in the tree", file.path));
    const ScanResult& scan = *call.snapshot.scan();
    const TreeFile& found = scan.tree.files[&file - scan.files.data()];
    const std::optional<FileEntry> entry =
        scan.workspace.index && found.unchanged
            ? entry_for(first_llvm(), *scan.workspace.index, found.entry)
            : std::nullopt;
    Limits limits = call.snapshot.limits();
    limits.timeout_seconds = std::min(limits.timeout_seconds, call.deadline.seconds());
    return {*path, limits, FileContents::Access::sparse,
            entry && entry->document_count > 0 ? &*entry : nullptr};
  }

  const ScannedFile& file_;
  FileText text_;
  std::vector<FileText::View> documents_;
  std::optional<FileText::View> document_;
};

bool has_changed_since_scan(const ScanResult& scan, const ScannedFile& file) {
  struct stat status{};
  return stat(std::string(file.absolute).c_str(), &status) != 0 ||
         FileStamp::of(status) != scan.tree.files[&file - scan.files.data()].stamp;
}

/// Writes what those further LLVMs say that disagree with the first.
void write_other_judgements(JsonWriter& json, const ScanResult& scan, ComparedModule module) {
  json.key("others").array([&] {
    for (size_t llvm = 1; llvm < scan.llvms.size(); ++llvm)
      if (!agree(module.result(0), module.result(llvm)))
        json.object([&] {
          write_module_in_full(json.member("llvm", scan.llvms[llvm]->title()), module.result(llvm));
        });
  });
}

/// Writes a [line, column, begin, end] for each name on the lines of `window`. The last two are
/// offsets in the line as a reply gives it, that is, after what is not UTF-8 has been replaced.
void write_names(JsonWriter& json, std::string_view text, const SymbolTable& table, Window window) {
  LineCounter lines(text);
  uint32_t last_line = 0;
  size_t start_of_line = 0;
  size_t done = 0;     // the end of the last name
  size_t as_given = 0; // where that is in its line as given
  const auto advance = [&](size_t to) {
    return as_given += as_utf8(Span{std::exchange(done, to), to}.in(text)).size();
  };
  for (const Occurrence& name : table.occurrences) {
    if (name.role == Occurrence::Role::implicit_definition || name.span.begin < done)
      continue;
    const uint32_t line = lines.line_at(name.span.begin);
    if (line <= window.start || line > window.end())
      continue;
    if (std::exchange(last_line, line) != line) {
      done = start_of_line =
          std::max(line_start(text, name.span.begin), byte_order_mark_size(text));
      as_given = 0;
    }
    json.array([&] {
      json.value(line);
      json.value(name.span.begin - start_of_line + 1);
      json.value(advance(name.span.begin));
      json.value(advance(name.span.end));
    });
  }
}

constexpr uint32_t most_naming_tests = 100;
constexpr double longest_lint_seconds = 2;

/// Tests whose RUN lines name the file, as in `FileCheck %S/other.ll`, and so may use its CHECK
/// lines.
std::vector<std::string> tests_that_name(const Call& call, const ScannedFile& file) {
  const Query query = Query::group(
      {{Field::refs, std::string(file_name(file.path)), Atom::Form::quoted}, {Field::in, "run"}});
  const ResultPage page =
      search_page(call, query, call.search_options(query),
                  {{0, most_naming_tests}, 0, 0, Counting::none}, SortOrder::fullpath);
  std::vector<std::string> paths;
  for (const FileHits& hits : page.hits())
    paths.push_back(join_path(".", hits.path));
  return paths;
}

/// The files that `file` could be reported as a duplicate of: the first of all with the same bytes,
/// and the first such in the same folder.
std::vector<std::string> first_copies(const Snapshot& snapshot, const ScannedFile& file) {
  std::vector<std::string> paths;
  for (const ScannedFile& other : snapshot.scan()->files) {
    const bool is_copy = other.hash == file.hash && other.size == file.size;
    const bool is_beside = is_copy && folder_of(other.path) == folder_of(file.path);
    if (is_beside || (is_copy && paths.empty()))
      paths.push_back(join_path(".", other.path));
    if (is_beside)
      break;
  }
  return paths;
}

std::vector<Finding> lint_among(const Call& call, const ScannedFile& file,
                                std::vector<std::string> paths) {
  LintOptions options{{.paths = std::move(paths), .no_index = true}, call.snapshot.limits()};
  options.workspace.paths.push_back(join_path(".", file.path));
  options.limits.timeout_seconds = std::min(options.limits.timeout_seconds, longest_lint_seconds);
  LintResult result;
  call.run_llvm([&] { result = lint(options); });
  const auto linted = std::ranges::find(result.files, file.path, &LintedFile::path);
  return linted == result.files.end() ? std::vector<Finding>() : std::move(linted->findings);
}

/// What `irscan lint` would find in `file`, as warnings whose hints are its fixes. Linting the
/// whole tree would take too long, so only the few other files that bear on its findings are
/// included.
std::vector<Diagnostic> lint_findings(const Call& call, const ScannedFile& file) {
  std::vector<std::string> others = first_copies(call.snapshot, file);
  std::vector<Finding> findings = lint_among(call, file, others);
  // A finding about a FileCheck prefix is void if another test enables that prefix.
  if (!std::ranges::all_of(findings, &std::string::empty, &Finding::subject)) {
    std::ranges::move(tests_that_name(call, file), std::back_inserter(others));
    findings = lint_among(call, file, others);
  }
  std::vector<Diagnostic> warnings;
  warnings.reserve(findings.size());
  std::ranges::transform(findings, std::back_inserter(warnings), as_diagnostic);
  return warnings;
}

} // namespace

Reply file_route(const Call& call) {
  const OpenFile file(call, call.address.required("path"));
  const std::vector<Diagnostic> findings =
      file.has_text() ? lint_findings(call, file.scanned()) : std::vector<Diagnostic>();
  return json_reply([&](JsonWriter& json) {
    write_path(json, file.scanned().path);
    json.member("language", language_names.at(size_t(file.language())));
    json.member("llvm", call.snapshot.scan()->llvms.front()->title());
    json.member("bytes", file.scanned().size);
    json.key("parts").array([&] {
      for (const FileText::View& document : file.documents())
        if (!document.part.empty())
          json.value(document.part);
    });
    json.objects("modules", file.scanned().record.modules, [&](const ModuleResult& module) {
      write_module_in_full(json, module);
      const size_t number = &module - file.scanned().record.modules.data();
      write_other_judgements(json, *call.snapshot.scan(), {&file.scanned(), number});
    });
    json.objects("findings", findings,
                 [&](const Diagnostic& finding) { write_diagnostic(json, finding); });
    if (file.has_text()) {
      const auto [part, text, language] = file.document();
      json.member_or_null("part", part).member("text", text.substr(byte_order_mark_size(text)));
      json.member("version", file.version());
    } else {
      json.member("part", std::nullopt).member("text", std::nullopt);
      json.member("version", std::nullopt);
    }
    json.member("changed", has_changed_since_scan(*call.snapshot.scan(), file.scanned()));
    json.member_or_null("problem", file.problem());
  });
}

Reply raw_file_route(const Call& call, std::string_view path) {
  return {std::string(OpenFile(call, path).document().text), "text/plain; charset=utf-8"};
}

Reply xref_route(const Call& call) {
  const Address& address = call.address;
  const XrefTarget target{std::string(address.text("name")), std::string(address.text("function")),
                          address.number("line", 0), address.number("column", 0)};
  if (target.name.empty() && (target.line == 0 || target.column == 0))
    throw HttpError(400, "give 'name', or else 'line' and 'column', counted from 1");
  Window window = Window::of(address, 1000);
  const uint32_t near = address.number("near", 0);
  const OpenFile file(call, address.required("path"));
  file.check_version(address.text("version"));
  const References references = find_references(target, file.document());
  const std::vector<HitLine>& lines = references.hits.lines;
  if (lines.empty())
    throw HttpError(404, references.complaint);
  if (address.text("start").empty() && window.limit > 0) {
    const auto nearest = std::ranges::lower_bound(lines, near, {}, &HitLine::number);
    const size_t place = std::min<size_t>(nearest - lines.begin(), lines.size() - 1);
    window.start = place - place % window.limit;
  }
  const auto defines = [&](const HitLine& line) {
    return std::ranges::binary_search(references.defining_lines, line.number);
  };
  return json_reply([&](JsonWriter& json) {
    const auto write = [&](const HitLine& line) {
      write_line(json, line);
      json.member("definition", defines(line));
    };
    json.member("name", references.name);
    json.member("uses", std::ranges::count_if(lines, std::not_fn(defines)));
    json.objects("definitions", lines | std::views::filter(defines) | std::views::take(max_results),
                 write);
    json.objects("lines", window.cut(json, lines), write);
  });
}

Reply names_route(const Call& call) {
  const Window window = Window::of(call.address, max_results);
  const OpenFile file(call, call.address.required("path"));
  file.check_version(call.address.text("version"));
  RegionMap regions(file.document().text, file.language());
  const SymbolTable table = find_symbols(regions);
  return json_reply([&](JsonWriter& json) {
    json.key("names").array([&] { write_names(json, regions.text(), table, window); });
  });
}

} // namespace irscan
