#pragma once

#include <string>
#include <vector>

#include "gate/model/verdict.hpp"

namespace clgate {

// One machine's part of a gate. That of a machine which has failed holds only a fault.
struct MachineVerdict {
  std::string machine;  // as "machine 2"
  Verdict verdict;
};

// For machines that have each judged all cases. Every row and note says which it is of.
Verdict MergeMachines(const std::vector<MachineVerdict>& parts);

// For machines that have each judged a shard. Unequal devices are a fault.
Verdict MergeSpread(const std::vector<MachineVerdict>& parts);

}  // namespace clgate
