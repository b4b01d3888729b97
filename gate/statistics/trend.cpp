#include "gate/statistics/trend.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "gate/statistics/course.hpp"
#include "gate/statistics/levels.hpp"

namespace clgate {
namespace {

// A place that is 20 times less likely than the best is ruled out.
constexpr double kPlausibleLoss = 3;
// A ramp that is only this much likelier than a step is taken for one.
constexpr double kLossOfRoundedStep = 5;
constexpr double kLargestShareOfCreep = 0.6;

// The changes of a series of logarithms, as steps and creep.
class CourseReader {
 public:
  CourseReader(std::span<const double> logs, const Levels& levels, double limit)
      : logs_(logs),
        noise_(levels.noise()),
        limit_(limit),
        course_(FitCourse(levels.tamed(), levels.bounds(), levels.least_gain())) {
    course_.start *= noise_;
    for (Transition& next : course_.transitions) next.size *= noise_;
    for (Transition& next : course_.transitions) Sharpen(next);
  }

  std::vector<Step> Steps() const {
    std::vector<Transition> abrupt = course_.transitions;
    std::erase_if(abrupt, [&](const Transition& next) { return !IsAbrupt(next); });
    std::vector<Step> steps;
    for (size_t i = 0; i < abrupt.size(); ++i) {
      if (std::abs(abrupt[i].size) <= kSmallestStepShare * limit_) continue;
      // Only up to the middles, so that two steps never cross.
      const size_t previous = i > 0 ? abrupt[i - 1].to : 0;
      const size_t following = i + 1 < abrupt.size() ? abrupt[i + 1].from : logs_.size() - 1;
      steps.push_back(Locate(abrupt[i], std::min((previous + abrupt[i].to) / 2, abrupt[i].from),
                             std::max((abrupt[i].from + following) / 2, abrupt[i].to)));
    }
    return steps;
  }

  // Walks back from the end to where the changes add up to the most, in the direction `sign`. Steps
  // count if they are smaller than `step_limit`.
  std::optional<Shift> Creep(double sign, double step_limit) const {
    double sum = 0;
    double largest_jump = 0;
    double best = limit_;
    std::optional<Shift> found;
    Shift span{logs_.size()};
    for (auto next = course_.transitions.rbegin(); next != course_.transitions.rend(); ++next) {
      const double jump = IsAbrupt(*next) ? sign * next->size : 0;
      if (jump <= -limit_) break;  // it may have undone the creep before it
      if (std::abs(jump) >= step_limit) continue;
      if (span.first_after == 0) span = {next->from, next->to, 0, std::exp(course_.At(next->to))};
      sum += next->size;
      span.last_before = std::min(span.last_before, next->from);
      largest_jump = std::max(largest_jump, jump);
      if (sign * sum <= best || largest_jump > kLargestShareOfCreep * sign * sum) continue;
      best = sign * sum;
      span.before = span.after / std::exp(sum);
      found = span;
    }
    return found;
  }

 private:
  // Creep is made of changes below the threshold, so a steeper ramp is none.
  bool IsAbrupt(const Transition& next) const {
    const bool has_lasted =
        next.from + 1 >= kShortestStretch && next.to + kShortestStretch <= logs_.size();
    return has_lasted && (next.length() <= kShortestStretch ||
                          std::abs(next.size) >= limit_ * static_cast<double>(next.length()));
  }

  // By Student's t with 3 degrees of freedom, which suits raw values. Taming moves those beside a
  // step.
  double Loss(double error) const { return 2 * std::log1p(error * error / (3 * noise_ * noise_)); }

  double LevelWithout(const Transition& change, size_t index) const {
    return course_.At(index) - change.size * change.ShareAt(index);
  }

  // The loss if the whole change came right after `first`, or after each later value before `last`,
  // over its loss as it is.
  std::vector<double> LossesAsStep(const Transition& change, size_t first, size_t last) const {
    std::vector<double> losses = {0};
    double at_first = 0;
    for (size_t i = first + 1; i < last; ++i) {
      const double rise = logs_[i] - LevelWithout(change, i);
      losses.push_back(losses.back() + Loss(rise) - Loss(rise - change.size));
      at_first += Loss(rise - change.size) - Loss(rise - change.size * change.ShareAt(i));
    }
    for (double& loss : losses) loss += at_first;
    return losses;
  }

  // Outliers beside a step make it look like a short ramp.
  void Sharpen(Transition& ramp) const {
    const std::vector<double> losses = LossesAsStep(ramp, ramp.from, ramp.to);
    const auto best = std::ranges::min_element(losses);
    const size_t from = ramp.from + static_cast<size_t>(best - losses.begin());
    if (*best < kLossOfRoundedStep) ramp = {from, from + 1, ramp.size};
  }

  // It came after `first`, and no later than `last`.
  Step Locate(const Transition& step, size_t first, size_t last) const {
    const std::vector<double> losses = LossesAsStep(step, first, last);
    const auto best = static_cast<size_t>(std::ranges::min_element(losses) - losses.begin());
    const double before = LevelWithout(step, first + best);
    Step located{{first + best, first + best + 1, std::exp(before), std::exp(before + step.size)},
                 first + best + 1,
                 first + best + 1};
    for (size_t i = 0; i < losses.size(); ++i) {
      const size_t place = first + i + 1;
      const bool is_within = step.length() > 1 && place > step.from && place <= step.to;
      if (!is_within && losses[i] > losses[best] + kPlausibleLoss) continue;
      located.earliest = std::min(located.earliest, place);
      located.latest = std::max(located.latest, place);
    }
    return located;
  }

  std::span<const double> logs_;
  double noise_;
  double limit_;  // the threshold, as a logarithm
  Course course_;
};

}  // namespace

Trend FindTrend(std::span<const double> values, double threshold) {
  std::vector<double> logs(values.size());
  std::ranges::transform(values, logs.begin(), [](double value) { return std::log(value); });
  const Levels levels(logs);
  if (levels.bounds().size() == 2) return {};

  const double limit = std::log1p(threshold);
  const CourseReader reader(logs, levels, limit);
  Trend trend{reader.Steps(), {}};
  for (const double sign : {1.0, -1.0}) {
    // The steps that are listed count only for a creep that needs them.
    std::optional<Shift> creep = reader.Creep(sign, kSmallestStepShare * limit);
    if (!creep) creep = reader.Creep(sign, limit);
    if (creep) trend.creeps.push_back(*creep);
  }
  return trend;
}

}  // namespace clgate
