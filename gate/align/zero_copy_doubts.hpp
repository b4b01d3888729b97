#pragma once

#include "gate/align/host_doubts.hpp"

namespace clgate {

// The host reads zero-copy memory without any call. So this names a change that the downloads do
// not show, and that could matter to such a read.
std::optional<HostDoubt> DoubtAboutZeroCopy(const ComparedRuns& runs);

}  // namespace clgate
