#include "gate/live/turn_limit.hpp"

#include <algorithm>
#include <cmath>

#include "gate/statistics/sign_test.hpp"

namespace clgate {
namespace {

constexpr size_t kFewestTurns = 4;
constexpr size_t kUsualTurns = 8;
constexpr size_t kMostTurns = 128;
// A few turns can agree by luck, and one stray round costs five more.
constexpr Seconds kLeastTime{0.025};
// After this long on one case, a fresh round tells more than further turns, unless rounds are dear.
constexpr Seconds kMostTime{0.1};
constexpr double kMostSamplesForTicks = 10'000;

}  // namespace

TurnLimit::TurnLimit(double threshold, Seconds share_of_start)
    : wanted_error_(threshold / 3),
      least_time_(std::max(kLeastTime, share_of_start)),
      most_time_(std::max(kMostTime, 2 * share_of_start)) {}

bool TurnLimit::IsReached(std::span<const double> turns, Seconds spent) const {
  if (turns.size() >= kMostTurns) return true;
  if (turns.size() >= kFewestTurns && spent > most_time_) return true;
  return turns.size() >= kUsualTurns && spent > least_time_ &&
         StandardErrorOfMedian(turns) < wanted_error_;
}

// A time in whole ticks has a deviation of at most half a tick, and the ratio has two of them.
size_t TurnLimit::SamplesForTick(double tick_share) const {
  if (tick_share < wanted_error_ / 2) return 0;
  return static_cast<size_t>(
      std::min(std::ceil(std::pow(tick_share / wanted_error_, 2) / 2), kMostSamplesForTicks));
}

}  // namespace clgate
