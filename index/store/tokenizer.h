// Finds the tokens of a text: the runs of [A-Za-z0-9_].
#pragma once

#include <cstdint>
#include <string_view>

namespace irscan {

/// A tokenizer writes the offset at which each token starts, then the one after its end, and
/// returns the number of tokens. `edges` needs room for `edge_capacity(text.size())`.
using Tokenizer = size_t (*)(std::string_view text, uint32_t* edges);

constexpr size_t edge_capacity(size_t text_size) { return text_size + 65; }

size_t tokenize_portably(std::string_view text, uint32_t* edges);

/// The fastest one that this processor can run.
Tokenizer best_tokenizer();

} // namespace irscan
