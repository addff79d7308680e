// Asks LLVM whether it still prints a spelling. Each question is put to each LLVM only once in a
// process, however many tests raise it.
#pragma once

#include "engine/jobs.h"
#include "rules/lint/negative_checks.h"
#include "rules/lint/written_call.h"

#include <optional>
#include <string>

namespace irscan {

/// If LLVM never prints a spelling, what it prints instead; that may be unknown, and empty.
using StaleAnswer = std::optional<std::string>;

StaleAnswer ask_about_spelling(Spelling::Kind kind, const std::string& text, const Limits& limits);

/// What LLVM makes of the declaration of an `llvm.*` function.
struct DeclarationAnswer {
  enum class Kind : uint8_t {
    unreadable,
    removed,
    wrong_types, ///< the verifier refuses `printed` for an intrinsic's signature
    valid,
  };

  Kind kind = Kind::unreadable;
  WrittenCall printed;
};

const DeclarationAnswer& ask_about_declaration(const WrittenCall& written, const Limits& limits);

} // namespace irscan
