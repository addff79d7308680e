// Linked into a copy of irscan, this takes the place of one hook and passes its calls straight on.
// That is what a new LLVM does to irscan when it stops calling the hooked function.
#include "engine/tuned/hook.h"

namespace irscan {

IRSCAN_HOOK(void, print_twine_unseen, "_ZNK4llvm5Twine5printERNS_11raw_ostreamE",
            (const void* twine, void* stream)) {
  real_print_twine_unseen(twine, stream);
}

} // namespace irscan
