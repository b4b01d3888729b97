#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "gate/statistics/decision.hpp"

namespace clgate {

// The smallest slowdown, as a share, that the sign test catches 9 times in 10 within `most_rounds`.
// It replays the test on draws from `noise`, the rounds of a case against itself. Nothing when even
// a tenfold slowdown is not caught.
std::optional<double> SmallestCaughtSlowdown(std::span<const double> noise, Limits limits,
                                             size_t tests, size_t most_rounds);

}  // namespace clgate
