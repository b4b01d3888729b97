#pragma once

#include <functional>

namespace clgate {

// From now on a signal that would end clgate becomes an exception at the next ThrowIfInterrupted,
// so that children, worktrees and temporary folders are removed.
void DeferInterrupts();

// After such an exception, the process dies of its signal.
int RunInterruptibly(const std::function<int()>& body);

// What it throws is no std::exception, so nothing mistakes it for a failed case.
void ThrowIfInterrupted();

}  // namespace clgate
