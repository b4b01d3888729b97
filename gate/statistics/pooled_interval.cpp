#include "gate/statistics/pooled_interval.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace clgate {
namespace {

// So that exactly 10% does not pass a threshold of 10% by a rounding error.
constexpr double kRounding = 1e-12;

double CriticalValue(size_t freedom, double alpha) {
  return quantile(complement(boost::math::students_t(static_cast<double>(freedom)), alpha / 2));
}

}  // namespace

LogSummary SummarizeLogs(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  LogSummary summary{.count = values.size()};
  for (const double value : values) summary.mean += std::log(value) / count;
  if (values.size() == 1) return summary;
  for (const double value : values) {
    summary.variance += std::pow(std::log(value) - summary.mean, 2) / (count - 1);
  }
  return summary;
}

LogSummary SummarizeMoments(double mean, double standard_deviation, size_t count) {
  return {std::log(mean), std::log1p(std::pow(standard_deviation / mean, 2)), count};
}

std::optional<Interval> PooledInterval(const LogSummary& before, const LogSummary& after,
                                       double alpha) {
  const size_t freedom = before.count + after.count - 2;
  if (freedom == 0) return std::nullopt;
  const auto n1 = static_cast<double>(before.count);
  const auto n2 = static_cast<double>(after.count);
  const double variance = ((n1 - 1) * before.variance + (n2 - 1) * after.variance) / (n1 + n2 - 2);
  const double margin = CriticalValue(freedom, alpha) * std::sqrt(variance * (1 / n1 + 1 / n2));
  const double difference = after.mean - before.mean;
  return Interval{difference - margin, difference + margin};
}

Decision DecideByInterval(double slowdown, const std::optional<Interval>& interval, Limits limits) {
  const auto [low, high] = interval.value_or(Interval{slowdown, slowdown});
  const double threshold = limits.threshold + kRounding;
  if (slowdown > threshold && low > limits.floor) return Decision::kSlower;
  if (slowdown < -threshold && high < -limits.floor) return Decision::kFaster;
  return high <= threshold ? Decision::kSame : Decision::kUndecided;
}

}  // namespace clgate
