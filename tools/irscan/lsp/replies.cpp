#include "tools/irscan/lsp/replies.h"

#include "scanner/editor/contents.h"
#include "scanner/editor/hover.h"
#include "scanner/editor/mentions.h"
#include "scanner/editor/rename.h"
#include "support/text.h"
#include "support/version.h"
#include "tools/irscan/lsp/channel.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace irscan {
namespace {

constexpr std::string_view quick_fix_kind = "quickfix";
constexpr std::string_view fix_all_kind = "source.fixAll.irscan";

// ---- The parts of replies ----

void write_range(JsonWriter& json, std::string_view name, Span span, const OpenFile& file) {
  json.key(name).object([&] {
    for (const auto& [end, offset] : {std::pair("start", span.begin), std::pair("end", span.end)}) {
      const EditorPosition position = file.buffer().position_of(offset);
      json.key(end).object(
          [&] { json.member("line", position.line).member("character", position.column); });
    }
  });
}

void write_location(JsonWriter& json, Span span, const OpenFile& file) {
  json.object([&] { write_range(json.member("uri", file.uri()), "range", span, file); });
}

void write_locations(JsonWriter& json, const std::vector<Occurrence>& found, const OpenFile& file) {
  json.array([&] {
    for (const Occurrence& occurrence : found)
      write_location(json, occurrence.span, file);
  });
}

void write_problem(JsonWriter& json, const Problem& problem, const OpenFile& file) {
  write_range(json, "range", problem.span, file);
  json.member("severity", int(problem.level)).member("source", "irscan");
  if (!problem.rule.empty())
    json.member("code", problem.rule);
  json.member("message", problem.message);
  if (!problem.related.empty())
    json.objects("relatedInformation", problem.related, [&](const Problem::Related& related) {
      write_location(json.member("message", related.text).key("location"), related.span, file);
    });
}

void write_workspace_edit(JsonWriter& json, const std::vector<Replacement>& replacements,
                          const FileRequest& request) {
  const OpenFile& file = request.file;
  const auto write_edits = [&](std::string_view name) {
    json.objects(name, replacements, [&](const Replacement& replacement) {
      write_range(json.member("newText", replacement.text), "range", replacement.span, file);
    });
  };
  json.object([&] {
    if (!request.client.versioned_edits)
      return json.key("changes").object([&] { write_edits(file.uri()); });
    json.objects("documentChanges", std::array{&file}, [&](const OpenFile*) {
      json.key("textDocument").object([&] {
        json.member("uri", file.uri()).member("version", file.version());
      });
      write_edits("edits");
    });
  });
}

// ---- Names ----

/// A check's mention of a global stands for the global.
size_t cursor_in_code(const FileRequest& request) {
  const std::optional<Mention> mention = mention_at(request.file.names(), request.cursor());
  return mention ? mention->definition : request.cursor();
}

/// With the mentions in checks, which a rename takes along.
std::vector<Occurrence> all_references(const FileRequest& request) {
  const BufferNames& names = request.file.names();
  std::vector<Occurrence> found = names.references_at(cursor_in_code(request));
  if (!found.empty())
    for (const Span span : mentions_in_checks(names, names.symbol_of(found.front())))
      found.push_back({span});
  std::ranges::stable_sort(found, std::less(), &Occurrence::span);
  return found;
}

void answer_definition(const FileRequest& request, JsonWriter& json) {
  write_locations(json, request.file.names().definitions_at(cursor_in_code(request)), request.file);
}

void answer_references(const FileRequest& request, JsonWriter& json) {
  std::vector<Occurrence> found = all_references(request);
  if (!request.params["context"]["includeDeclaration"].is_true())
    std::erase_if(found, [](const Occurrence& one) { return one.role != Occurrence::Role::use; });
  write_locations(json, found, request.file);
}

void answer_highlight(const FileRequest& request, JsonWriter& json) {
  constexpr int read = 2;
  constexpr int written = 3;
  json.array([&] {
    for (const Occurrence& occurrence : all_references(request))
      json.object([&] {
        json.member("kind", occurrence.role == Occurrence::Role::use ? read : written);
        write_range(json, "range", occurrence.span, request.file);
      });
  });
}

void answer_prepare_rename(const FileRequest& request, JsonWriter& json) {
  const Span span = renamable_part(request.file.names(), request.cursor());
  json.object([&] {
    json.member("placeholder", span.in(request.file.buffer().text()));
    write_range(json, "range", span, request.file);
  });
}

void answer_rename(const FileRequest& request, JsonWriter& json) {
  constexpr int warning = 2;
  const Renaming renaming = rename_at(request.file.names(), request.cursor(),
                                      request.params["newName"].text(), request.options);
  write_workspace_edit(json, renaming.replacements, request);
  if (!renaming.warning.empty())
    send_call("window/showMessage", [&](JsonWriter& message) {
      message.member("type", warning).member("message", renaming.warning);
    });
}

/// The fence is longer than any in the code, so that a file's text stays text.
std::string as_code_block(std::string_view code, Language language) {
  std::string fence = "```";
  while (contains_text(code, fence))
    fence += fence;
  return fmt::format("{0}{1}\n{2}\n{0}", fence, language == Language::c ? "cpp" : "llvm", code);
}

void answer_hover(const FileRequest& request, JsonWriter& json) {
  const std::optional<Hover> hover =
      hover_at(request.file.names(), request.cursor(), request.options);
  if (!hover)
    return json.value(std::nullopt);
  const bool markdown = request.client.markdown;
  std::string text = markdown && !hover->code.empty()
                         ? as_code_block(hover->code, request.file.names().language)
                         : hover->code;
  if (!hover->remark.empty())
    append_item(text, "\n\n", hover->remark);
  json.object([&] {
    json.key("contents").object([&] {
      json.member("kind", markdown ? "markdown" : "plaintext").member("value", text);
    });
    write_range(json, "range", hover->span, request.file);
  });
}

// ---- The outline ----

void write_name_and_kind(JsonWriter& json, const ContentsEntry& entry) {
  // The protocol's Function, Key, Variable, Struct and Property, by ContentsEntry::Kind.
  constexpr std::array kinds = {12, 20, 13, 23, 7};
  json.member("name", entry.name).member("kind", kinds.at(size_t(entry.kind)));
}

void write_nested_entry(JsonWriter& json, const ContentsEntry& entry, const OpenFile& file) {
  write_name_and_kind(json, entry);
  write_range(json, "range", entry.span, file);
  write_range(json, "selectionRange", entry.name_span, file);
  if (!entry.blocks.empty())
    json.objects("children", entry.blocks,
                 [&](const ContentsEntry& block) { write_nested_entry(json, block, file); });
}

void write_flat_entry(JsonWriter& json, const ContentsEntry& entry, std::string_view container,
                      const OpenFile& file) {
  json.object([&] {
    write_name_and_kind(json, entry);
    if (!container.empty())
      json.member("containerName", container);
    write_location(json.key("location"), entry.span, file);
  });
  for (const ContentsEntry& block : entry.blocks)
    write_flat_entry(json, block, entry.name, file);
}

void answer_outline(const FileRequest& request, JsonWriter& json) {
  json.array([&] {
    for (const ContentsEntry& entry : list_contents(request.file.names())) {
      if (request.client.nested_symbols)
        json.object([&] { write_nested_entry(json, entry, request.file); });
      else
        write_flat_entry(json, entry, "", request.file);
    }
  });
}

// ---- Fixes ----

/// "source" asks for "source.fixAll" too.
bool asks_by_name(const FileRequest& request, std::string_view kind) {
  return std::ranges::any_of(request.params["context"]["only"].items(), [&](Parameter asked) {
    return fmt::format("{}.", kind).starts_with(fmt::format("{}.", asked.text()));
  });
}

void answer_code_action(const FileRequest& request, JsonWriter& json) {
  const OpenFile& file = request.file;
  const Span asked = request.params["range"].span_in(file.buffer());
  // The cursor may be anywhere on a problem's line.
  const Span lines{file.buffer().line_at(asked.begin).begin, file.buffer().line_at(asked.end).end};
  std::vector<const Problem*> fixable;
  for (const Problem& problem : *file.problems)
    if (!problem.fix.empty())
      fixable.push_back(&problem);
  std::vector<const Problem*> here = fixable;
  std::erase_if(here, [&](const Problem* problem) { return !lines.contains(problem->span); });

  const bool takes_any = !request.params["context"]["only"].is_given();
  const auto write_action = [&](std::string_view title, std::string_view kind,
                                const std::vector<Replacement>& edits) {
    write_workspace_edit(json.member("title", title).member("kind", kind).key("edit"), edits,
                         request);
  };
  json.array([&] {
    if (takes_any || asks_by_name(request, quick_fix_kind))
      for (const Problem* problem : here)
        json.object([&] {
          write_action(problem->fix_title, quick_fix_kind, problem->fix);
          json.member("isPreferred", problem->is_fixed_unasked);
          json.objects("diagnostics", std::span(problem, 1),
                       [&](const Problem& fixed) { write_problem(json, fixed, file); });
        });
    if (asks_by_name(request, fix_all_kind) || (takes_any && !here.empty() && fixable.size() > 1))
      if (const std::vector<Replacement> edits = safe_fixes(*file.problems); !edits.empty())
        json.object([&] { write_action("apply every certain fix", fix_all_kind, edits); });
  });
}

constexpr std::pair<std::string_view, Answerer> answerers[] = {
    {"textDocument/definition", answer_definition},
    {"textDocument/references", answer_references},
    {"textDocument/documentHighlight", answer_highlight},
    {"textDocument/prepareRename", answer_prepare_rename},
    {"textDocument/rename", answer_rename},
    {"textDocument/hover", answer_hover},
    {"textDocument/documentSymbol", answer_outline},
    {code_action_method, answer_code_action},
};

} // namespace

ClientAbilities::ClientAbilities(Parameter capabilities) {
  const Parameter document = capabilities["textDocument"];
  const Parameter workspace = capabilities["workspace"];
  markdown = std::ranges::any_of(document["hover"]["contentFormat"].items(),
                                 [](Parameter format) { return format.text() == "markdown"; });
  nested_symbols = document["documentSymbol"]["hierarchicalDocumentSymbolSupport"].is_true();
  versioned_edits = workspace["workspaceEdit"]["documentChanges"].is_true();
  watches_files = workspace["didChangeWatchedFiles"]["dynamicRegistration"].is_true();
}

Answerer answerer_for(std::string_view method) {
  for (const auto& [name, answerer] : answerers)
    if (name == method)
      return answerer;
  return nullptr;
}

void write_capabilities(JsonWriter& json) {
  constexpr int incremental = 2;
  const auto write_members = [&] {
    json.member("positionEncoding", "utf-16");
    json.key("textDocumentSync").object([&] {
      json.member("openClose", true).member("change", incremental).member("save", true);
    });
    for (const char* name : {"definitionProvider", "referencesProvider", "hoverProvider",
                             "documentHighlightProvider", "documentSymbolProvider"})
      json.member(name, true);
    json.key("renameProvider").object([&] { json.member("prepareProvider", true); });
    json.key("codeActionProvider").object([&] {
      json.values("codeActionKinds", std::array{quick_fix_kind, fix_all_kind});
    });
  };
  json.object([&] {
    json.key("capabilities").object(write_members);
    json.key("serverInfo").object([&] {
      json.member("name", "irscan").member("version", irscan_version());
    });
  });
}

void write_problems(JsonWriter& json, const OpenFile& file) {
  json.member("uri", file.uri()).member("version", file.version());
  json.objects("diagnostics", *file.problems,
               [&](const Problem& problem) { write_problem(json, problem, file); });
}

} // namespace irscan
