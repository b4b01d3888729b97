#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace clgate {

// Of the threshold. Well under 1, so that a step of that size is listed however noise shrinks it.
inline constexpr double kSmallestStepShare = 0.3;

// It stands for a rise from 0 too.
inline constexpr double kLargestChange = 1e6;

// A change of level between two indices of a series.
struct Shift {
  size_t last_before = 0;
  size_t first_after = 0;
  double before = 0;
  double after = 0;

  double change() const;
};

struct Step : Shift {
  // The range of `first_after` that fits the values about as well.
  size_t earliest = 0;
  size_t latest = 0;
};

struct Trend {
  std::vector<Step> steps = {};
  std::vector<Shift> creeps = {};   // at most one each way
  std::vector<double> levels = {};  // at its start, and after each change; none for a flat series
};

// A step is abrupt, lasts, and is at least three tenths of `threshold`. Creep is a sum of changes
// below the threshold that has passed it by the series' end. `values` must be above 0.
Trend FindTrend(std::span<const double> values, double threshold);

}  // namespace clgate
