#pragma once

#include <vector>

#include "gate/verdict/verdict.hpp"

namespace clgate {

// Adds the cases of `part`, and those of its notes and faults that `whole` lacks.
void AddPart(Verdict& whole, const Verdict& part);

// One verdict from those of shards, and of devices. A lost shard is a fault. Throws UsageError when
// a shard is given twice, or is of other code, thresholds or cases. `parts` is not empty.
Verdict MergeShards(std::vector<Verdict> parts);

}  // namespace clgate
