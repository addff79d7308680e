#include "engine/host/reply_reader.h"

#include "engine/host/protocol.h"

#include <cstring>

namespace irscan {

constexpr size_t long_attachment = 1 << 20;

bool ReplyReader::read(std::string_view bytes) {
  try {
    if (has_room_)
      take(bytes);
  } catch (const std::bad_alloc&) {
    current_ = {};
    has_room_ = false;
  }
  return has_room_;
}

void ReplyReader::take(std::string_view bytes) {
  const auto move_to = [&](std::string& out, size_t most) {
    const std::string_view piece = bytes.substr(0, most);
    out.append(piece);
    bytes.remove_prefix(piece.size());
    return piece.size();
  };
  while (!bytes.empty()) {
    if (size_bytes_.size() < sizeof left_) {
      move_to(size_bytes_, sizeof left_ - size_bytes_.size());
      if (size_bytes_.size() < sizeof left_)
        return;
      std::memcpy(&left_, size_bytes_.data(), sizeof left_);
      is_attachment_ = (left_ & Mailbox::is_attachment) != 0;
      left_ &= ~Mailbox::is_attachment;
      if (is_attachment_ && current_.attachment.size() > long_attachment)
        current_.attachment.reserve(std::exchange(likely_size_, 0));
    }
    left_ -= move_to(is_attachment_ ? current_.attachment : current_.text, left_);
    if (left_ > 0)
      return;
    size_bytes_.clear();
    if (!is_attachment_)
      finished.push_back(std::exchange(current_, {}));
  }
}

} // namespace irscan
