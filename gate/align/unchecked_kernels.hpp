#pragma once

#include "gate/align/dataflow.hpp"

namespace clgate {

// The edited or new kernels that nothing has shown to be right. The last two go by the new side's
// use: whether a matched download depends on it, and whether one that was not compared as data
// does.
std::vector<std::string> UncheckedKernels(const Dataflow& base, const Dataflow& next,
                                          const TraceRules& rules,
                                          const std::vector<bool>& is_covered,
                                          const std::vector<bool>& is_doubtful);

}  // namespace clgate
