#pragma once

#include <optional>

#include "gate/recording/data.hpp"

namespace clgate {

// For each use of `next`, the place of the base's use of the same kernel that does the same work.
std::vector<std::optional<size_t>> PairUses(const Recording& base, const Recording& next,
                                            const DataComparer& data);

}  // namespace clgate
