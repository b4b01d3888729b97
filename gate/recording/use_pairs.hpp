#pragma once

#include <optional>
#include <vector>

#include "gate/recording/data.hpp"

namespace clgate {

// Which uses of two recordings do the same work. All are places in Recording::uses.
struct UsePairs {
  struct Pair {
    size_t base, next;
    // Its output is laid out in another way now, and the kernel that takes it confirms it.
    bool is_confirmed_later = false;
  };

  // What a kernel that is gone used to leave for the rest of the program.
  struct LostResult {
    size_t base;
    const MemoryRecord* memory;
    // The new kernel, and the place of its buffer, that seems to be meant to leave it now.
    std::optional<std::pair<size_t, size_t>> replacement = {};
  };

  std::vector<Pair> pairs;
  std::vector<size_t> gone, added;  // by fusing, splitting, renaming, dropping or adding
  std::vector<LostResult> lost;     // that nothing on the new side is seen to leave
};

UsePairs PairUses(const Recording& base, const Recording& next, const DataComparer& data);

}  // namespace clgate
