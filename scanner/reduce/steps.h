// The ways in which a module can be made smaller. A step lists the edits of one kind that a draft
// allows; the reducer finds out which of them keep the failure.
#pragma once

#include "scanner/edit/editor.h"

#include <functional>
#include <vector>

namespace irscan::reduce {

using Edit = std::function<void(edit::Editor&)>;
using Edits = std::vector<Edit>;

// ---- global_steps.cpp ----

/// Keeps only the globals within `radius` references of the focus. A second edit prunes their debug
/// info. One success does most of the work on a large module.
Edits isolate_focus(const edit::Draft& draft, size_t radius);
/// Makes definitions declarations, and lets everything at the top level go once it is unused.
Edits drop_globals(const edit::Draft& draft);
/// The two halves of that, for when the fault needs one of them.
Edits dispose_globals(const edit::Draft& draft);
Edits declare_globals(const edit::Draft& draft);
/// LLVM 19 and later declare those by themselves.
Edits drop_intrinsic_declarations(const edit::Draft& draft);
Edits drop_named_types(const edit::Draft& draft);
Edits inline_attribute_groups(const edit::Draft& draft);

// ---- metadata_steps.cpp ----

/// An edit for each kind of attachment, and one for debug records.
Edits drop_attachments(const edit::Draft& draft);
/// Cuts the optional references between nodes.
Edits cut_references(const edit::Draft& draft);
/// Cuts all of those at once, in the debug info of the `kept` globals, but for the path's.
Edit prune_debug_info(const edit::Draft& draft, std::span<const size_t> path_to_focus,
                      std::vector<size_t> kept);
/// The places of the statements through which the focus is reached, from the focus back.
std::vector<size_t> path_to_focus(const edit::Draft& draft);
/// Has a reference skip a node, or be null.
Edits shorten_references(const edit::Draft& draft);
/// Lists the node in focus under a name, so that nothing else need refer to it.
Edits anchor_focus(const edit::Draft& draft);

// ---- function_steps.cpp ----

Edits drop_blocks(const edit::Draft& draft);
Edits fold_branches(const edit::Draft& draft);
Edits merge_blocks(const edit::Draft& draft);
Edits drop_instructions(const edit::Draft& draft);
/// Has an instruction's users take one of its operands.
Edits bypass_instructions(const edit::Draft& draft);
Edits return_nothing(const edit::Draft& draft);

// ---- phrase_steps.cpp ----

Edits drop_phrases(const edit::Draft& draft);
Edits zero_values(const edit::Draft& draft);
/// Replaces what only tells where a module came from: the paths in debug info, and typed pointers.
Edits drop_origins(const edit::Draft& draft);

// ---- name_steps.cpp ----

/// LLVM minds the order of numbered values. Quotes, as in `%"7"`, make them names.
Edits quote_numbers(const edit::Draft& draft);
/// Takes those quotes off again where LLVM allows it, and else writes `%v7`.
Edits unquote_numbers(const edit::Draft& draft);
/// An intrinsic without a declaration needs no suffix, and an edit may have made its own wrong.
Edits drop_type_suffixes(const edit::Draft& draft);
/// Drops labels that nothing uses, and numbers metadata from 0.
Edits tidy_names(const edit::Draft& draft);

} // namespace irscan::reduce
