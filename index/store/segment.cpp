#include "index/store/segment.h"

#include "index/lex/language.h"
#include "index/lex/literal.h"
#include "index/store/compression.h"
#include "index/store/segment_format.h"
#include "index/store/trigram_filter.h"
#include "support/sort_unique.h"

#include <algorithm>
#include <cstring>
#include <ranges>

namespace irscan {

namespace section = segment_section;

std::string fact_term(uint32_t fact) {
  const uint64_t word = fact_word(fact);
  return {reinterpret_cast<const char*>(&word), 5};
}

Segment::Segment(const std::string& path) : file_(path) {}

uint32_t Segment::document_count() const { return file_.count<DocumentEntry>(section::documents); }

uint32_t Segment::block_count() const { return file_.count<Block>(section::blocks); }

Block Segment::block(uint32_t number) const {
  return file_.element<Block>(section::blocks, number);
}

const DocumentEntry& Segment::entry(uint32_t document) const {
  return file_.element<DocumentEntry>(section::documents, document);
}

uint32_t Segment::first_block(uint32_t document) const { return entry(document).first_block; }

std::span<const Block> Segment::blocks_of(uint32_t document) const {
  const uint32_t first = first_block(document);
  const uint32_t end = document + 1 < document_count() ? first_block(document + 1) : block_count();
  if (end <= first)
    throw DamagedData("a document has no blocks");
  return file_.elements<Block>(section::blocks, first, end - first);
}

DocumentHead Segment::head(uint32_t document) const {
  return *reinterpret_cast<const DocumentHead*>(
      file_.read(section::texts, entry(document).texts_offset, sizeof(DocumentHead)).data());
}

bool Segment::is_plain(uint32_t document) const { return head(document).is_plain != 0; }

Language Segment::language(uint32_t document) const {
  const uint8_t language = head(document).language;
  if (language >= language_names.size())
    throw DamagedData("a document has no language");
  return Language{language};
}

std::string_view Segment::part(uint32_t document) const {
  const DocumentEntry& found = entry(document);
  return file_.read(section::texts, found.texts_offset + sizeof(DocumentHead), found.part_size);
}

static uint64_t stored_text_offset(const DocumentEntry& entry) {
  return entry.texts_offset + sizeof(DocumentHead) + entry.part_size;
}

std::string_view Segment::compressed_text(uint32_t document) const {
  const DocumentEntry& found = entry(document);
  return file_.read(section::texts, stored_text_offset(found), found.compressed_size);
}

void Segment::append_stored_block(std::string& text, uint32_t document, size_t place) const {
  const uint64_t start = stored_text_offset(entry(document));
  std::array<uint64_t, 2> frame{};
  std::memcpy(frame.data(),
              file_.read(section::texts, start + place * sizeof(uint64_t), sizeof frame).data(),
              sizeof frame);
  thread_local Decompressor decompressor;
  decompressor.append_to(text, file_.read(section::texts, start + frame[0], frame[1] - frame[0]));
}

std::optional<std::string> Segment::stored_text(uint32_t document) const {
  const uint64_t compressed_size = compressed_text(document).size();
  if (compressed_size == 0)
    return std::nullopt;
  const std::span<const Block> blocks = blocks_of(document);
  std::string text;
  constexpr uint64_t best_likely_ratio = 100; // a damaged size must not be allocated
  text.reserve(
      std::min(blocks.back().offset + blocks.back().size, compressed_size * best_likely_ratio));
  for (size_t place = 0; place < blocks.size(); ++place)
    append_stored_block(text, document, place);
  return text;
}

Span Segment::table_span(uint32_t document) const {
  const DocumentEntry& found = entry(document);
  return {stored_text_offset(found) + found.compressed_size, document + 1 < document_count()
                                                                 ? entry(document + 1).texts_offset
                                                                 : file_.size(section::texts)};
}

std::string_view Segment::table(uint32_t document) const {
  const Span span = table_span(document);
  return file_.read(section::texts, span.begin, span.size());
}

std::string_view Segment::unindexed_postings() const { return file_.read(section::unindexed); }

bool Segment::Cursor::advance() {
  const size_t end = terms_left.find('\n');
  if (end == std::string_view::npos)
    return false;
  term = terms_left.substr(0, end);
  terms_left.remove_prefix(end + 1);
  decode_from(postings_left, postings);
  return true;
}

uint32_t Segment::group_count() const {
  return std::max<size_t>(file_.count<TermGroup>(section::groups), 1) - 1;
}

Segment::Cursor Segment::groups(uint32_t first, uint32_t end) const {
  const auto& from = file_.element<TermGroup>(section::groups, first);
  const auto& to = file_.element<TermGroup>(section::groups, end);
  return {.terms_left =
              file_.read(section::terms, from.term_offset + 1, to.term_offset - from.term_offset),
          .postings_left = file_.read(section::postings, from.postings_offset,
                                      to.postings_offset - from.postings_offset)};
}

std::string_view Segment::terms_of(uint32_t group) const {
  const auto bounds = file_.elements<TermGroup>(section::groups, group, 2);
  return file_.read(section::terms, bounds[0].term_offset + 1,
                    bounds[1].term_offset - bounds[0].term_offset);
}

/// The last group whose first term is not after `term`, or else the first.
uint32_t Segment::group_of(std::string_view term) const {
  auto starts_before = [&](uint32_t group) {
    const std::string_view terms = terms_of(group);
    return terms.substr(0, terms.find('\n')) <= term;
  };
  const auto later = std::views::iota(1U, std::max(group_count(), 1U));
  return std::ranges::partition_point(later, starts_before) - later.begin();
}

std::string_view Segment::postings_of(std::string_view term) const {
  if (group_count() == 0)
    return {};
  if (!term.starts_with('\x02')) // it is a token, not a fact
    term = term.substr(0, max_term_size);
  const uint32_t group = group_of(term);
  for (Cursor cursor = groups(group, group + 1); cursor.advance();)
    if (cursor.term == term)
      return cursor.postings;
  return {};
}

size_t Segment::posting_bytes(std::string_view term) const { return postings_of(term).size(); }

BlockList Segment::blocks_with(std::string_view term) const {
  const std::string_view postings = postings_of(term);
  BlockList blocks;
  blocks.reserve(postings.size());
  auto add = [&](uint32_t block) { blocks.push_back(block); };
  for_each_posting(postings, block_count(), add);
  if (const std::string_view unindexed = unindexed_postings(); !unindexed.empty()) {
    for_each_posting(unindexed, block_count(), add);
    sort_unique(blocks);
  }
  return blocks;
}

BlockList Segment::blocks_with_fragment(std::string_view fragment, Position position,
                                        const std::function<bool(std::string_view)>& fits) const {
  std::vector<bool> found(block_count());
  auto add = [&](std::string_view postings) {
    for_each_posting(postings, found.size(), [&](uint32_t block) { found[block] = true; });
  };
  add(unindexed_postings());
  if (position == Position::prefix)
    fragment = fragment.substr(0, max_term_size);
  else
    add(postings_of(long_token_term));

  auto search_group = [&](uint32_t group) {
    for (Cursor cursor = groups(group, group + 1); cursor.advance();) {
      const std::string_view term = cursor.term;
      const bool holds = position == Position::prefix   ? term.starts_with(fragment)
                         : position == Position::suffix ? term.ends_with(fragment)
                                                        : term.find(fragment) != term.npos;
      // Terms before "0" are facts and `long_token_term`. A term cut to size may fit or not.
      if (holds && term >= "0" && (!fits || term.size() >= max_term_size || fits(term)))
        add(cursor.postings);
    }
  };
  // Terms with one prefix lie together. Any other fragment is searched for in the text of the
  // terms, where a newline ends each.
  if (group_count() > 0 && position == Position::prefix) {
    const uint32_t last = group_of(std::string(fragment) + '\xff');
    for (uint32_t group = group_of(fragment); group <= last; ++group)
      search_group(group);
  } else {
    const std::string text = std::string(fragment) + (position == Position::suffix ? "\n" : "");
    const LiteralFinder finder({text});
    for (const uint32_t first : stretches_that_may_hold(file_, text))
      for (uint32_t group = first; group < std::min(first + groups_per_stretch, group_count());
           ++group)
        if (finder.find(terms_of(group), 0) != std::string_view::npos)
          search_group(group);
  }

  BlockList blocks;
  for (uint32_t block = 0; block < found.size(); ++block)
    if (found[block])
      blocks.push_back(block);
  return blocks;
}

} // namespace irscan
