#include "gate/measure/turn_limit.hpp"

#include <algorithm>
#include <cmath>

#include "gate/model/policy.hpp"
#include "gate/statistics/sign_test.hpp"

namespace clgate {
namespace {

constexpr size_t kFewestTurns = 3;
// A few turns can agree by luck, and one stray round costs five more.
constexpr size_t kUsualTurns = 6;
// A kernel of microseconds differs more between processes than this many turns leave in doubt. A
// threshold that is half the default gets four times as many.
constexpr double kMostTurns = 128, kMostTurnsForFineness = 4096;
constexpr Seconds kLeastTime{0.008};
// After this long on one case, a fresh round tells more than further turns. A finer threshold than
// the default gets up to this many times as long.
constexpr Seconds kMostTime{0.06};
constexpr double kMostForFineness = 4;
// Where rounds are dear, those two times are these shares of what else a round costs.
constexpr double kLeastShareOfOverhead = 0.15;
constexpr double kMostShareOfOverhead = 1.2;
constexpr double kMostSamplesForTicks = 10'000;

}  // namespace

TurnLimit::TurnLimit(double threshold, Seconds overhead, Pairs pairs)
    : wanted_error_(threshold / 3),
      wanted_spread_(pairs == Pairs::kOfNearbyTurns ? threshold / 2 : wanted_error_),
      most_turns_(
          static_cast<size_t>(std::clamp(kMostTurns * std::pow(kDefaultThreshold / threshold, 2),
                                         kMostTurns, kMostTurnsForFineness))),
      least_time_(std::max(kLeastTime, kLeastShareOfOverhead * overhead)),
      most_time_(
          std::max(kMostTime * std::clamp(kDefaultThreshold / threshold, 1.0, kMostForFineness),
                   kMostShareOfOverhead * overhead)) {}

bool TurnLimit::IsReached(std::span<const double> turns, Seconds spent) const {
  if (turns.size() >= most_turns_) return true;
  if (turns.size() >= kFewestTurns && spent > most_time_) return true;
  return turns.size() >= kUsualTurns && spent > least_time_ &&
         StandardErrorOfMedian(turns) < wanted_spread_;
}

// A time in whole ticks has a deviation of at most half a tick, and the ratio has two of them.
size_t TurnLimit::SamplesForTick(double tick_share) const {
  if (tick_share < wanted_error_ / 2) return 0;
  return static_cast<size_t>(
      std::min(std::ceil(std::pow(tick_share / wanted_error_, 2) / 2), kMostSamplesForTicks));
}

int DiscardedLaunches(double launch_ns, std::mt19937_64& random) {
  // A launch this long hides what the pause before it cost, and is too dear to throw away.
  constexpr double kLongLaunchNs = 1e6;
  // One or two by a coin: in a steady rhythm, every other launch might never be timed.
  return launch_ns > kLongLaunchNs ? 0 : 1 + static_cast<int>(random() % 2);
}

}  // namespace clgate
