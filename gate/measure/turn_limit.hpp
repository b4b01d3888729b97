#pragma once

#include <random>
#include <span>

#include "io/quantity.hpp"

namespace clgate {

// When one case has had enough turns in a round. That depends on the turns' spread and never on
// their level, which would bias the round.
class TurnLimit {
 public:
  // Which slices the caller compares. Those of nearby turns need fewer turns.
  enum class Pairs { kOfOneTurn, kOfNearbyTurns };

  // `overhead` is what the round costs this case besides: its share of starting the workers, and
  // its preparing.
  TurnLimit(double threshold, Seconds overhead, Pairs pairs = Pairs::kOfOneTurn);

  bool IsReached(std::span<const double> turns, Seconds spent) const;

  // On each side, where the timer's tick is this share of the case's time. 0 if it does no harm.
  size_t SamplesForTick(double tick_share) const;

 private:
  double wanted_error_;
  double wanted_spread_;  // the standard error of the median of the turns' own ratios
  size_t most_turns_;
  Seconds least_time_, most_time_;
};

// How many launches a turn throws away before the timed ones, where each takes `launch_ns`.
int DiscardedLaunches(double launch_ns, std::mt19937_64& random);

}  // namespace clgate
