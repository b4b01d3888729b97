#pragma once

#include <optional>
#include <vector>

#include "gate/recording/data.hpp"

namespace clgate {

// For each of the base's samples, the place of the new one that is the same launch. The first
// always has one. Where threads race for the first launch, the base's samples may be put in another
// order.
std::vector<std::optional<size_t>> PairSamples(UseRecord& base, const UseRecord& next,
                                               const DataComparer& data);

// Whether the new side launches it as often as the base, as far as chance allows that to be told.
bool IsLaunchedAsOften(const UseRecord& base, const UseRecord& next);

}  // namespace clgate
