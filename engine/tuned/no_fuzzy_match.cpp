// When a check fails, FileCheck looks for the line that was probably meant, by the edit distance at
// each of 4,096 places. That takes longer than all its matching, and irscan never shows the answer.
// Neither LLVM's parser nor its verifier asks for an edit distance.
#include "engine/tuned/hook.h"
#include "engine/tuned/tuned.h"

#include <llvm/ADT/StringRef.h>

namespace irscan::tuned {

IRSCAN_HOOK(unsigned, edit_distance, "_ZNK4llvm9StringRef13edit_distanceES0_bj",
            (const llvm::StringRef* from, llvm::StringRef to, bool replaces, unsigned most)) {
  return job_memory_is_discarded() ? 0 : real_edit_distance(from, to, replaces, most);
}

} // namespace irscan::tuned
