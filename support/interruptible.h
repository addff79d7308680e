// Runs work that has no way to stop, such as one call of RE2, so that it can be given up.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace irscan {

/// Gives what `work` returns, or nothing as soon as `cancelled` holds.
///
/// The work runs in a forked copy of this process, which can be killed. So it changes nothing here,
/// and must take no lock that another thread may hold. If no copy can finish it, as when the
/// machine allows no more processes, it runs on this thread, to its end.
std::optional<std::string> run_interruptibly(const std::function<std::string()>& work,
                                             const std::function<bool()>& cancelled);

} // namespace irscan
