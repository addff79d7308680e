// The routes that read one file.
#include "tools/irscan/serve/api/findings.h"

#include "scanner/search/xref.h"
#include "tools/irscan/serve/api/result_page.h"

#include <fmt/format.h>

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
    const auto chosen = part.empty() ? documents_.begin()
                                     : std::ranges::find(documents_, part, &FileText::View::part);
    if (chosen != documents_.end())
      document_ = *chosen;
    else if (!part.empty())
      throw HttpError(404, fmt::format("{} has no part '{}'", file_.path, part));
    if (document_ && document_->text.size() > max_reply_size)
      document_.reset();
  }

  const ScannedFile& scanned() const { return file_; }
  const std::vector<FileText::View>& documents() const { return documents_; }
  Language language() const { return language_of(file_.path, text_.kind() == FileKind::bitcode); }
  bool has_text() const { return document_.has_value(); }

  FileText::View document() const {
    if (!document_)
      throw HttpError(422, fmt::format("{}: {}", file_.path, problem()));
    return *document_;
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
    const bool is_indexed = scan.workspace.index && found.unchanged &&
                            scan.workspace.index->file(found.entry).document_count > 0;
    Limits limits = call.snapshot.limits();
    limits.timeout_seconds = std::min(limits.timeout_seconds, call.deadline.seconds());
    return {*path, limits, FileContents::Access::sparse,
            is_indexed ? &scan.workspace.index->file(found.entry) : nullptr};
  }

  const ScannedFile& file_;
  FileText text_;
  std::vector<FileText::View> documents_;
  std::optional<FileText::View> document_;
};

} // namespace

Reply file_route(const Call& call) {
  const OpenFile file(call, call.address.required("path"));
  const std::vector<Diagnostic> findings =
      file.has_text() ? lint_findings(call, file.scanned()) : std::vector<Diagnostic>();
  return json_reply([&](Json& json) {
    write_path(json, file.scanned().path);
    json.member("language", language_names.at(size_t(file.language())));
    json.member("bytes", file.scanned().size);
    json.key("parts").array([&] {
      for (const FileText::View& document : file.documents())
        if (!document.part.empty())
          json.value(document.part);
    });
    json.objects("modules", file.scanned().record.modules, [&](const ModuleResult& module) {
      write_module(json, module);
      json.objects("diagnostics", module.diagnostics,
                   [&](const Diagnostic& diagnostic) { write_diagnostic(json, diagnostic); });
    });
    json.objects("findings", findings,
                 [&](const Diagnostic& finding) { write_diagnostic(json, finding); });
    if (file.has_text()) {
      const auto [part, text] = file.document();
      json.member_or_null("part", part).member("text", text.substr(byte_order_mark_size(text)));
    } else {
      json.member("part", std::nullopt).member("text", std::nullopt);
    }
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
  const Window window = Window::of(address, 1000);
  const OpenFile file(call, address.required("path"));
  const References references = find_references(target, file.document(), file.language());
  if (references.hits.lines.empty())
    throw HttpError(404, references.complaint);
  return json_reply([&](Json& json) {
    json.member("name", references.name);
    json.objects("lines", window.cut(json, references.hits.lines), [&](const HitLine& line) {
      write_line(json, line);
      json.member("definition", std::ranges::binary_search(references.defining_lines, line.number));
    });
  });
}

} // namespace irscan
