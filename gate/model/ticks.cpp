#include "gate/model/ticks.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/counters.hpp"

namespace clgate {
namespace {

// A side from an older release does not name its tick, but it has the same timer.
double TickOf(const Observation& base, const Observation& next) {
  return std::max(base.Figure(counters::kTick).value_or(0),
                  next.Figure(counters::kTick).value_or(0));
}

double ErrorOf(const Metric& metric, const Observation& side, double tick) {
  const double median = side.Figure(counters::kMedian).value_or(INFINITY);
  const double least = side.Figure(counters::kMin).value_or(median);
  const bool has_spread =
      side.Figure(counters::kP90).value_or(least) - least > tick / 2 || median - least > tick / 50;
  const bool is_one_sample = metric.name == counters::kMin || metric.name == counters::kP90;
  const bool averages = metric.name == counters::kMean || side.Figure(counters::kTick);
  if (has_spread && averages && !is_one_sample) return 0;
  return std::log1p(tick / (is_one_sample ? side.Figure(metric.name).value_or(median) : median));
}

}  // namespace

double TickShare(const Observation& base, const Observation& next) {
  return TickOf(base, next) / std::min(base.Figure(counters::kMedian).value_or(INFINITY),
                                       next.Figure(counters::kMedian).value_or(INFINITY));
}

double TickError(const Metric& metric, const Observation& base, const Observation& next) {
  const double tick = TickOf(base, next);
  if (tick == 0 || !metric.is_from_device_timer) return 0;
  return std::max(ErrorOf(metric, base, tick), ErrorOf(metric, next, tick));
}

}  // namespace clgate
