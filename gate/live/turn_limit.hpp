#pragma once

#include <span>

#include "io/quantity.hpp"

namespace clgate {

// When one case has had enough turns in a round. That depends on the turns' spread and never on
// their level, which would bias the round.
class TurnLimit {
 public:
  // `share_of_start` is this case's part of the time that the round's workers took to start.
  TurnLimit(double threshold, Seconds share_of_start);

  bool IsReached(std::span<const double> turns, Seconds spent) const;

  // On each side, where the timer's tick is this share of the case's time. 0 if it does no harm.
  size_t SamplesForTick(double tick_share) const;

 private:
  double wanted_error_;
  Seconds least_time_, most_time_;
};

}  // namespace clgate
