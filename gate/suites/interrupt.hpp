#pragma once

#include <functional>

namespace clgate {

// Turns Ctrl-C and SIGTERM into an exception at the next ThrowIfInterrupted, so that children,
// worktrees and temporary folders are removed. Then the process dies of that signal.
int RunInterruptibly(const std::function<int()>& body);

// What it throws is no std::exception, so nothing mistakes it for a failed case.
void ThrowIfInterrupted();

}  // namespace clgate
