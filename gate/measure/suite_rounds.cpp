#include "gate/measure/suite_rounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"

namespace clgate {

bool SuiteRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  open_ = cases;
  has_run_out_ = rounds_ > 0 && (BudgetLeft() <= Seconds::zero() || IsHopeless());
  if (has_run_out_) return false;
  progress_.Say(fmt::format("[round {}, at most {:.0f} s left] {} open", ++rounds_,
                            std::max(BudgetLeft().count(), 0.0), Counted(cases.size(), "case")));
  // So that no case always follows the same one, or is always the one that the budget cuts off.
  std::ranges::shuffle(cases, random_);
  // One coin for the round. With one for each turn, a side that goes twice running finds its data
  // still in the cache, which is noise of up to 50%.
  const size_t first = random_() % 2;
  Measure(cases, {first, 1 - first}, receive);
  has_run_out_ |= TimeLeft() <= Seconds::zero();
  return !has_run_out_;
}

Seconds SuiteRounds::TimeLeft() const {
  constexpr Seconds kTimeToEstimate{5};
  return BudgetLeft() +
         (rounds_ == 1 ? std::max(kTimeToEstimate - budget_, Seconds::zero()) : Seconds::zero());
}

}  // namespace clgate
