// What the server says of an open file, in the protocol's JSON.
#pragma once

#include "support/json.h"
#include "tools/irscan/lsp/open_file.h"

#include <string_view>

namespace irscan {

/// What the editor has said that it understands.
struct ClientAbilities {
  ClientAbilities() = default;
  /// From the `capabilities` of `initialize`.
  explicit ClientAbilities(Parameter capabilities);

  bool markdown = false;
  bool nested_symbols = false;
  bool versioned_edits = false;
  bool watches_files = false;
};

struct FileRequest {
  OpenFile& file;
  Parameter params;
  const ClientAbilities& client;
  const CheckOptions& options;

  size_t cursor() const { return params["position"].offset_in(file.buffer()); }
};

/// Writes the result, or throws Error.
using Answerer = void (*)(const FileRequest& request, JsonWriter& json);

/// Null for a method that is not served.
Answerer answerer_for(std::string_view method);

/// Its answer needs the file's problems.
constexpr std::string_view code_action_method = "textDocument/codeAction";

/// The result of `initialize`.
void write_capabilities(JsonWriter& json);

/// The parameters of `publishDiagnostics`.
void write_problems(JsonWriter& json, const OpenFile& file);

} // namespace irscan
