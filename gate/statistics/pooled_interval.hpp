#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "gate/statistics/decision.hpp"

// The rule for stored results.
namespace clgate {

// The logarithms of one side's observations.
struct LogSummary {
  double mean = 0;
  double variance = 0;
  size_t count = 0;
};

// `values` are above 0, and there is at least one.
LogSummary SummarizeLogs(std::span<const double> values);

// For a file that kept only aggregates. It takes the observations to be log-normal.
LogSummary SummarizeMoments(double mean, double standard_deviation, size_t count);

// Student's interval for after.mean - before.mean, which misses with chance `alpha`. The variance
// is pooled, since five processes a side are too few to estimate two. One figure a side gives none.
std::optional<Interval> PooledInterval(const LogSummary& before, const LogSummary& after,
                                       double alpha);

// Without an interval, the threshold alone decides.
Decision DecideByInterval(double slowdown, const std::optional<Interval>& interval, Limits limits);

}  // namespace clgate
