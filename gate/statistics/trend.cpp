#include "gate/statistics/trend.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "gate/statistics/levels.hpp"
#include "gate/statistics/step_places.hpp"

namespace clgate {
namespace {

constexpr double kLargestShareOfCreep = 0.6;

// Walks back from the end to where the changes add up to the most, in the direction `sign`. Steps
// count if they are smaller than `step_limit`.
std::optional<Shift> FindCreep(const StepPlaces& places, double limit, double sign,
                               double step_limit) {
  const Course& course = places.course();
  double sum = 0;
  double undone = 0;  // by later steps the other way
  double largest_jump = 0;
  double best = limit;
  std::optional<Shift> found;
  Shift span{SIZE_MAX};
  for (auto next = course.transitions.rbegin(); next != course.transitions.rend(); ++next) {
    const double jump = places.IsStep(*next) ? sign * next->size : 0;
    if (jump <= -limit) undone -= jump;
    if (std::abs(jump) >= step_limit) continue;
    sum += next->size;
    span = {std::min(span.last_before, next->from), std::max(span.first_after, next->to)};
    largest_jump = std::max(largest_jump, jump);
    if (sign * sum - undone <= best || largest_jump > kLargestShareOfCreep * sign * sum) continue;
    best = sign * sum - undone;
    span.before = std::exp(course.At(span.last_before));
    span.after = span.before * std::exp(sum);
    found = span;
  }
  return found;
}

}  // namespace

double Shift::change() const {
  return after == before ? 0 : std::min(after / before - 1, kLargestChange);
}

Trend FindTrend(std::span<const double> values, double threshold) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  const Levels levels(logs);
  if (levels.bounds().size() == 2) return {};

  const double limit = std::log1p(threshold);
  const StepPlaces places(logs, levels, limit);
  Trend trend{places.Steps(kSmallestStepShare * limit)};
  for (const double sign : {1.0, -1.0}) {
    // The steps that are listed count only for a creep that needs them.
    std::optional<Shift> creep = FindCreep(places, limit, sign, kSmallestStepShare * limit);
    if (!creep) creep = FindCreep(places, limit, sign, limit);
    if (creep) trend.creeps.push_back(*creep);
  }
  trend.levels = {std::exp(places.course().start)};
  for (const Transition& next : places.course().transitions)
    trend.levels.push_back(std::exp(places.course().At(next.to)));
  return trend;
}

}  // namespace clgate
