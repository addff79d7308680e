#include "scanner/mutate/aim.h"

#include "support/characters.h"
#include "support/text.h"

#include <algorithm>

namespace irscan::mutate {
namespace {

bool is_alphanumeric(char c) { return ascii::is_letter(c) || ascii::is_digit(c); }

/// "visitDISubrange(N)" gives "visit", "di", "subrange" and "n".
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_alphanumeric(text[at]))
      continue;
    const char before = at > 0 ? text[at - 1] : ' ';
    const bool starts_hump =
        ascii::is_upper(text[at]) &&
        (!ascii::is_upper(before) || (at + 1 < text.size() && ascii::is_lower(text[at + 1])));
    if (!is_alphanumeric(before) || starts_hump)
      words.emplace_back();
    words.back() += ascii::to_lower(text[at]);
  }
  return words;
}

void add_mentions(llvm::StringMap<uint32_t>& mentions, std::string_view text, uint32_t weight) {
  constexpr size_t most_words_in_a_name = 6;
  const std::vector<std::string> words = words_in(text);
  for (size_t first = 0; first < words.size(); ++first) {
    std::string name;
    for (size_t last = first; last < std::min(words.size(), first + most_words_in_a_name); ++last)
      mentions[name += words[last]] |= weight;
  }
}

} // namespace

std::string bare_name(std::string_view feature) {
  consume(feature, "llvm.");
  consume(feature, "experimental.");
  std::string name;
  for (const char c : feature)
    if (is_alphanumeric(c))
      name += ascii::to_lower(c);
  return name;
}

llvm::StringMap<uint32_t> mentions_in(const CheckSite& site) {
  llvm::StringMap<uint32_t> mentions;
  add_mentions(mentions, site.code, 1);
  add_mentions(mentions, site.function, 4);
  for (const std::string& label : site.cases)
    mentions[bare_name(label)] |= 32;
  return mentions;
}

std::vector<Aim> take_aim(std::span<const llvm::StringMap<uint32_t>> mentions,
                          std::span<const std::string_view> features) {
  std::vector<Aim> aims(mentions.size());
  for (uint32_t feature = 0; feature < features.size(); ++feature) {
    // A field, as in "!DISubrange count:", counts where its node is mentioned, and more if it is
    // too.
    std::string_view rest = features[feature];
    const bool is_field = rest.starts_with('!') && rest.ends_with(':');
    const std::string name = bare_name(is_field ? take_until(rest, ' ') : rest);
    const std::string field = is_field ? bare_name(rest) : "";
    const uint64_t sites =
        std::ranges::count_if(mentions, [&](auto& some) { return some.contains(name); });
    for (size_t site = 0; site < mentions.size() && sites > 0; ++site)
      if (const uint64_t weight = mentions[site].lookup(name); weight > 0) {
        const uint64_t scale = !is_field ? 8000 : mentions[site].contains(field) ? 16000 : 500;
        aims[site].features.push_back(feature);
        aims[site].weights.push_back(1 + weight * scale / (8 + sites));
      }
  }
  return aims;
}

} // namespace irscan::mutate
