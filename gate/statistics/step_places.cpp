#include "gate/statistics/step_places.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "io/quantile.hpp"

namespace clgate {
namespace {

// A place that is 20 times less likely than the best is ruled out.
constexpr double kPlausibleLoss = 3;
// Outliers beside a step make it look like a short ramp. One that is only this much likelier than
// a step is taken for one.
constexpr double kLossOfRoundedStep = 5;
// A step this near a ramp must show between the few runs on each side of it: at this share of its
// size, and clear of the noise or near the threshold.
constexpr size_t kReachOfRamp = 20;
constexpr ptrdiff_t kNearRuns = 4;
constexpr double kLeastShareSeen = 0.6;
constexpr double kLeastDeviationsSeen = 3;
// What a straight ramp leaves of a curve is smaller than this share of the ramp.
constexpr double kLargestPatch = 0.7;

}  // namespace

StepPlaces::StepPlaces(std::span<const double> logs, const Levels& levels, double limit)
    : logs_(logs),
      noise_(levels.noise()),
      course_(FitCourse(levels.tamed(), levels.bounds(), levels.least_gain())) {
  course_.start *= noise_;
  for (Transition& next : course_.transitions) next.size *= noise_;
  std::vector<Transition> sharpened;
  for (const Transition& next : course_.transitions)
    std::ranges::copy(Sharpened(next, limit), std::back_inserter(sharpened));
  std::ranges::sort(sharpened, {}, &Transition::to);
  course_.transitions = std::move(sharpened);
  for (const Transition& next : course_.transitions) {
    const bool has_lasted =
        next.to >= kShortestStretch && next.to + kShortestStretch <= logs.size();
    if (next.length() == 1 && has_lasted && !PatchesACurve(next, limit)) steps_.insert(next.from);
  }
}

std::vector<Step> StepPlaces::Steps(double least_size) const {
  std::vector<Transition> all = course_.transitions;
  std::erase_if(all, [&](const Transition& next) { return !IsStep(next); });
  std::vector<Step> steps;
  for (size_t i = 0; i < all.size(); ++i) {
    if (std::abs(all[i].size) <= least_size) continue;
    // Only up to the middles, so that two steps never cross.
    const size_t previous = i > 0 ? all[i - 1].to : 0;
    const size_t following = i + 1 < all.size() ? all[i + 1].from : logs_.size() - 1;
    steps.push_back(Locate(all[i], std::min((previous + all[i].to) / 2, all[i].from),
                           std::max((all[i].from + following) / 2, all[i].to)));
  }
  return steps;
}

// By Student's t with 3 degrees of freedom.
double StepPlaces::Loss(double error) const {
  return 2 * std::log1p(error * error / (3 * noise_ * noise_));
}

double StepPlaces::LevelWithout(const Transition& change, size_t index) const {
  return course_.At(index) - change.size * change.ShareAt(index);
}

// The loss if the whole change came right after `first`, or after each later value before `last`,
// over its loss as it is.
std::vector<double> StepPlaces::LossesAsStep(const Transition& change, size_t first,
                                             size_t last) const {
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

// The ramp itself, or the steps that it stands for.
std::vector<Transition> StepPlaces::Sharpened(const Transition& ramp, double limit) const {
  const std::vector<double> losses = LossesAsStep(ramp, ramp.from, ramp.to);
  const auto best = std::ranges::min_element(losses);
  const size_t from = ramp.from + static_cast<size_t>(best - losses.begin());
  const bool may_go_on = ramp.to + 1 == logs_.size();
  if (*best < (may_go_on ? 0 : kLossOfRoundedStep)) return {{from, from + 1, ramp.size}};

  // Creep is made of changes below the threshold, so each run of a steeper ramp is a step.
  const double each = ramp.size / static_cast<double>(ramp.length());
  if (std::abs(each) < limit) return {ramp};
  std::vector<Transition> steps;
  for (size_t i = ramp.from; i < ramp.to; ++i) steps.push_back({i, i + 1, each});
  return steps;
}

// Straight ramps leave part of a curve unexplained, and a step may be the cheapest way to fit that.
bool StepPlaces::PatchesACurve(const Transition& step, double limit) const {
  const auto is_near_ramp = [&](const Transition& other) {
    return other.length() > 1 && std::abs(step.size) < kLargestPatch * std::abs(other.size) &&
           other.from < step.to + kReachOfRamp && step.from < other.to + kReachOfRamp;
  };
  if (std::ranges::none_of(course_.transitions, is_near_ramp)) return false;
  // The median of the few runs that start this many such groups after the step.
  const auto level = [&](ptrdiff_t groups) {
    const ptrdiff_t first = std::clamp<ptrdiff_t>(
        static_cast<ptrdiff_t>(step.to) + groups * kNearRuns, 0, std::ssize(logs_) - 1);
    return Median(
        {logs_.begin() + first, logs_.begin() + std::min(first + kNearRuns, std::ssize(logs_))});
  };
  const double slope_share = (level(-1) - level(-3) + level(2) - level(0)) / 4;
  const double seen = (level(0) - level(-1) - slope_share) * (step.size > 0 ? 1 : -1);
  return seen < std::max(kLeastShareSeen * std::abs(step.size),
                         std::min(kLeastDeviationsSeen * noise_, kLeastShareSeen * limit));
}

// It came after `first`, and no later than `last`.
Step StepPlaces::Locate(const Transition& step, size_t first, size_t last) const {
  const std::vector<double> losses = LossesAsStep(step, first, last);
  const auto best = static_cast<size_t>(std::ranges::min_element(losses) - losses.begin());
  const double before = LevelWithout(step, first + best);
  Step located{{first + best, first + best + 1, std::exp(before), std::exp(before + step.size)},
               SIZE_MAX,
               0};
  for (size_t i = 0; i < losses.size(); ++i) {
    if (losses[i] > losses[best] + kPlausibleLoss) continue;
    located.earliest = std::min(located.earliest, first + i + 1);
    located.latest = first + i + 1;
  }
  return located;
}

}  // namespace clgate
