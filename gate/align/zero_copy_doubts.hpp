#pragma once

#include "gate/align/compared_runs.hpp"

namespace clgate {

// The host reads zero-copy memory without any call. So this names a change that the downloads do
// not show, and that could matter to such a read. "" for none.
std::string DoubtAboutZeroCopy(const ComparedRuns& runs);

}  // namespace clgate
