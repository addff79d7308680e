// The index knows whole tokens (terms), so a literal is first split into pieces at token
// boundaries. In the literal of `/all void @ll/`, "void" is a whole term, "all" is the end of one,
// and "ll" is the start of one. Each piece gives a list of blocks, and the lists are intersected.
//
// Whole terms are looked up first, the rarest first. Then come prefixes, and last the pieces that
// need a search through the terms. A look-up is skipped when it would cost more than reading the
// blocks that are left. That is safe, since the result only has to include every block with a
// match.
#include "index/query/narrow.h"

#include "index/query/spelling.h"
#include "support/characters.h"
#include "support/text.h"

#include <algorithm>
#include <functional>

namespace irscan {
namespace {

/// In the time that reading one block takes, about this many bytes of postings can be decoded.
constexpr size_t posting_bytes_per_block = 2000;
/// Searching the terms for a fragment seldom pays for fewer blocks than this.
constexpr size_t blocks_per_dictionary_search = 100;

struct Piece {
  std::string_view text;
  bool starts_term;
  bool ends_term;
  std::string_view term_pattern;

  bool is_term() const { return starts_term && ends_term; }
};

void add_pieces(const Literal& literal, std::vector<Piece>& pieces) {
  const std::string_view text = literal.text;
  for (size_t start = 0;
       (start = ascii::run_end(text, start, std::not_fn(ascii::is_word))) < text.size();) {
    const size_t end = ascii::run_end(text, start, ascii::is_word);
    Piece piece{text.substr(start, end - start), start > 0 || literal.starts_token,
                end < text.size() || literal.ends_token, literal.token_pattern};
    if (piece.text.size() >= max_term_size)
      piece = {piece.text.substr(0, max_term_size), piece.starts_term, false};
    pieces.push_back(piece);
    start = end;
  }
}

std::vector<Piece> pieces_of(const Literal& literal) {
  std::vector<Piece> pieces;
  add_pieces(literal, pieces);
  return pieces;
}

void intersect(std::optional<BlockList>& blocks, BlockList others) {
  if (blocks) {
    BlockList both;
    std::ranges::set_intersection(*blocks, others, std::back_inserter(both));
    others = std::move(both);
  }
  blocks = std::move(others);
}

std::optional<BlockList> blocks_with_all(const Segment& segment, const std::vector<Piece>& pieces) {
  std::vector<std::pair<size_t, std::string_view>> terms;
  std::vector<Piece> fragments;
  for (const Piece& piece : pieces) {
    if (piece.is_term())
      terms.emplace_back(segment.posting_bytes(piece.text), piece.text);
    else
      fragments.push_back(piece);
  }
  std::optional<BlockList> blocks;
  std::ranges::sort(terms);
  for (const auto& [bytes, term] : terms)
    if (!blocks || bytes < blocks->size() * posting_bytes_per_block)
      intersect(blocks, segment.blocks_with(term));

  // Prefixes come first, as bisection finds them. Longer pieces come before shorter ones, which are
  // in nearly every block.
  std::ranges::stable_sort(fragments, std::greater(), [](const Piece& piece) {
    return std::pair(piece.starts_term, piece.text.size());
  });
  // Looking up "mem" for `mem*cpy` tests each term against the whole wildcard, so "cpy" adds
  // nothing.
  std::string_view applied_pattern;
  for (const Piece& piece : fragments) {
    const std::string_view pattern = piece.term_pattern;
    const size_t shortest_useful = piece.starts_term && !pattern.empty() ? 1 : blocks ? 3 : 2;
    if (piece.text.size() < shortest_useful || (!pattern.empty() && pattern == applied_pattern) ||
        (blocks && !piece.starts_term && blocks->size() < blocks_per_dictionary_search))
      continue;
    using enum Segment::Position;
    const Segment::Position position = piece.starts_term ? prefix
                                       : piece.ends_term ? suffix
                                                         : anywhere;
    const auto fits = [&](std::string_view term) {
      return pattern.empty() || matches_wildcards(pattern, term);
    };
    intersect(blocks, segment.blocks_with_fragment(piece.text, position, fits));
    applied_pattern = pattern;
  }
  return blocks;
}

std::optional<BlockList> blocks_with_any(const Segment& segment, const Alternatives& alternatives) {
  BlockList any;
  for (const Literal& literal : alternatives) {
    const std::optional<BlockList> blocks = blocks_with_all(segment, pieces_of(literal));
    if (!blocks)
      return std::nullopt;
    BlockList joined;
    std::ranges::set_union(any, *blocks, std::back_inserter(joined));
    any = std::move(joined);
  }
  return any;
}

std::string describe(const Literal& literal) {
  std::string text;
  for (const Piece& piece : pieces_of(literal))
    append_item(text, " & ",
                (piece.starts_term ? "" : "*") + std::string(piece.text) +
                    (piece.ends_term ? "" : "*"));
  return text;
}

} // namespace

std::optional<BlockList> narrow(const Segment& segment, const Requirements& requirements) {
  std::vector<Piece> pieces;
  for (const Alternatives& alternatives : requirements)
    if (alternatives.size() == 1)
      add_pieces(alternatives.front(), pieces);
  std::optional<BlockList> blocks = blocks_with_all(segment, pieces);
  for (const Alternatives& alternatives : requirements) {
    const size_t cost = alternatives.size() * blocks_per_dictionary_search;
    if (alternatives.size() == 1 || (blocks && blocks->size() < cost))
      continue;
    if (auto any = blocks_with_any(segment, alternatives))
      intersect(blocks, std::move(*any));
  }
  return blocks;
}

std::string describe_terms(const Requirements& requirements) {
  std::string text;
  for (const Alternatives& alternatives : requirements) {
    if (std::ranges::any_of(alternatives, &std::string::empty, describe))
      continue;
    std::string any;
    for (const Literal& literal : alternatives)
      append_item(any, " | ", describe(literal));
    append_item(text, " & ", alternatives.size() > 1 ? '(' + any + ')' : any);
  }
  return text;
}

} // namespace irscan
