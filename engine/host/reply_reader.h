// Makes outcomes of what a worker posts, in whatever pieces the mailbox hands that over.
#pragma once

#include "engine/jobs.h"

#include <string>
#include <string_view>
#include <vector>

namespace irscan {

class ReplyReader {
public:
  /// Room for this much is set aside when a long attachment starts, which saves copying it as it
  /// grows.
  explicit ReplyReader(size_t likely_size) : likely_size_(likely_size) {}

  /// False, now and ever after, if there was no memory for it.
  bool read(std::string_view bytes);

  std::vector<JobOutcome> finished;

private:
  void take(std::string_view bytes);

  size_t likely_size_;
  JobOutcome current_;
  std::string size_bytes_;
  uint64_t left_ = 0; ///< of the reply or the piece whose size has been read
  bool is_attachment_ = false;
  bool has_room_ = true;
};

} // namespace irscan
