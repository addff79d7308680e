// The two routes that search text: irscan's own, and OpenGrok's.
#include "tools/irscan/serve/api/result_page.h"

#include "support/paths.h"
#include "support/text.h"
#include "tools/irscan/serve/opengrok_query.h"
#include "tools/irscan/serve/scan_outline.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace irscan {
namespace {

SortOrder order_of(const Address& address) {
  constexpr std::string_view orders[] = {"fullpath", "lastmodtime", "relevancy"};
  return SortOrder(address.choice("sort", orders));
}

/// A project is a folder, or the name of a root.
std::vector<std::string_view> folders_of_project(const Snapshot& snapshot,
                                                 std::string_view project) {
  std::vector<std::string_view> folders{without_slashes(project)};
  for (const Root& root : snapshot.scan()->workspace.roots)
    if (file_name(root.path) == project)
      folders.emplace_back(root.shown);
  return folders;
}

std::vector<std::string> unknown_projects(const Call& call) {
  const auto has_files = [&](std::string_view path) {
    return !call.snapshot.files_in(path).empty() || call.snapshot.find(path) != nullptr;
  };
  std::vector<std::string> notices;
  for (const std::string_view project : call.address.all("project"))
    if (std::ranges::none_of(folders_of_project(call.snapshot, project), has_files))
      notices.push_back(fmt::format(
          "there is no project '{}': a project is a folder's whole path, or the name of a root",
          project));
  return notices;
}

void keep_to_projects(SearchOptions& options, const Call& call, std::string_view parameter) {
  std::vector<std::string_view> folders;
  for (const std::string_view project : call.address.all(parameter))
    std::ranges::copy(folders_of_project(call.snapshot, project), std::back_inserter(folders));
  if (folders.empty())
    return;
  options.admits = [folders, is_served = std::move(options.admits)](const Candidate& file) {
    const auto holds_it = [&](std::string_view folder) {
      return folder.empty() || is_within(file.path, folder);
    };
    return std::ranges::any_of(folders, holds_it) && is_served(file);
  };
}

void keep_to_cause(SearchOptions& options, const Call& call) {
  const std::string_view cause = call.address.text("cause");
  if (cause.empty())
    return;
  const std::vector<ScanOutline::Group>& groups = outline_of(call.snapshot).groups;
  const auto group = std::ranges::find(groups, cause, &ScanOutline::Group::title);
  if (group == groups.end())
    throw HttpError(404, fmt::format("no unexpected result has the cause '{}'", cause));
  options.admits = [group, admits = std::move(options.admits)](const Candidate& file) {
    return group->paths.contains(file.path) && admits(file);
  };
}

/// The parameters that hold OpenGrok's fields, which its page and its API name differently.
using FieldParameters = std::array<std::string_view, 5>;
constexpr FieldParameters page_fields = {"full", "defs", "refs", "path", "type"};
constexpr FieldParameters api_fields = {"full", "def", "symbol", "path", "type"};

/// With `only`, the other fields are left empty.
OpenGrokFields fields_of(const Address& address, const FieldParameters& names,
                         std::string_view only = {}) {
  if (!address.text("hist").empty())
    throw ParameterError({"irscan does not index history, so 'hist' cannot be searched", {}},
                         "hist");
  const auto text = [&](std::string_view name) {
    return only.empty() || name == only ? address.text(name) : "";
  };
  return {text(names[0]), text(names[1]), text(names[2]), text(names[3]), text(names[4])};
}

/// The fields are joined into one query, whose faults do not say which field they lie in. So when
/// `work` meets a fault, each field is checked alone.
Reply blaming_fields(const Address& address, const FieldParameters& names,
                     const std::function<Reply()>& work) {
  try {
    return work();
  } catch (const QueryError&) {
    for (const std::string_view name : names)
      if (!trim(address.text(name)).empty())
        reading(name, [&] { check_query(parse_opengrok_query(fields_of(address, names, name))); });
    throw;
  }
}

Query query_of(const Address& address) {
  const std::string_view own = address.text("q");
  const OpenGrokFields fields = fields_of(address, page_fields);
  if (own.empty())
    return parse_opengrok_query(fields);
  if (fields == OpenGrokFields{})
    return parse_query(own);
  return Query::all({parse_query(own), parse_opengrok_query(fields)});
}

std::string with_bold_hits(const HitLine& line) {
  std::string html;
  llvm::raw_string_ostream stream(html);
  stream.SetBufferSize(256);
  size_t copied = 0;
  for (const Span span : line.spans) {
    llvm::printHTMLEscaped(Span{copied, span.begin}.in(line.text), stream);
    llvm::printHTMLEscaped(span.in(line.text), stream << "<b>");
    stream << "</b>";
    copied = span.end;
  }
  llvm::printHTMLEscaped(Span{copied, line.text.size()}.in(line.text), stream);
  stream.flush();
  return html;
}

void write_opengrok_hit(JsonWriter& json, std::string_view html, std::string_view number) {
  json.object(
      [&] { json.member("line", html).member("lineNumber", number).member("tag", std::nullopt); });
}

/// Gives the number of files written.
uint64_t write_opengrok_results(JsonWriter& json, std::span<const FileHits> documents) {
  uint64_t files = 0;
  for (auto next = documents.begin(); next != documents.end(); ++files) {
    const std::string& path = next->path;
    json.key('/' + path).array([&] {
      if (next->lines.empty()) // it matched by its path or type
        write_opengrok_hit(json, "...", "");
      for (; next != documents.end() && next->path == path; ++next)
        for (const HitLine& line : next->lines)
          write_opengrok_hit(json, with_bold_hits(line), std::to_string(line.number));
    });
  }
  return files;
}

Reply own_search(const Call& call) {
  const Query query = query_of(call.address);
  SearchOptions options = call.search_options(query);
  keep_to_projects(options, call, "project");
  keep_to_cause(options, call);
  if (const std::string_view path = call.address.text("file"); !path.empty())
    options.admits = [&only = call.file(path)](const Candidate& file) {
      return file.path == only.path;
    };
  ResultPage page = search_page(call, query, std::move(options), PageRequest::of(call.address),
                                order_of(call.address));
  page.add_notices(unknown_projects(call));
  return json_reply([&](JsonWriter& json) { page.write(json.member("query", to_string(query))); });
}

Reply opengrok_search(const Call& call) {
  const Address& address = call.address;
  const Query query = parse_opengrok_query(fields_of(address, api_fields));
  SearchOptions options = call.search_options(query);
  keep_to_projects(options, call, "projects");
  const uint32_t lines = address.number("maxhitsperfile", 0);
  const PageRequest request{{address.number("start", 0), address.number("maxresults", 1000)},
                            lines == 0 ? UINT64_MAX : lines};
  const ResultPage page = search_page(call, query, std::move(options), request, order_of(address));
  return json_reply([&](JsonWriter& json) {
    uint64_t files = 0;
    json.member("time", call.deadline.milliseconds_taken());
    json.member("resultCount", page.files_found());
    json.key("results").object([&] { files = write_opengrok_results(json, page.hits()); });
    json.member("startDocument", request.window.start);
    json.member("endDocument", int64_t(request.window.start + files) - 1);
  });
}

} // namespace

Reply search_route(const Call& call) {
  return reading("q", [&] {
    return blaming_fields(call.address, page_fields, [&] { return own_search(call); });
  });
}

Reply opengrok_search_route(const Call& call) {
  return blaming_fields(call.address, api_fields, [&] { return opengrok_search(call); });
}

} // namespace irscan
