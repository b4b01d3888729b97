#pragma once

#include <vector>

#include "gate/model/verdict.hpp"

namespace clgate {

// Adds the cases of `part`, and those of its notes and faults that `whole` lacks.
void AddPart(Findings& whole, const Findings& part);

// One verdict from those of shards, and of devices. A lost shard is a fault. Throws UsageError when
// a shard is given twice, or is of other code, thresholds or cases. `verdicts` is not empty.
Verdict MergeShards(const std::vector<Verdict>& verdicts, size_t expected = 0);

}  // namespace clgate
