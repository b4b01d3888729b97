#include "gate/live/suite_rounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"

namespace clgate {

void Side::RequireSameSetup(const Setup& found) const {
  const std::string change = SetupChange(setup, found);
  if (!change.empty()) throw std::runtime_error("between two processes, " + change);
}

bool SuiteRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  progress_.Say(fmt::format("[round {}, at most {:.0f} s left] {} open", ++rounds_,
                            TimeLeft().count(), Counted(cases.size(), "case")));
  // So that no case always follows the same one, or is always the one that the budget cuts off.
  std::ranges::shuffle(cases, random_);
  // One coin for the round. With one for each turn, a side that goes twice running finds its data
  // still in the cache, which is noise of up to 50%.
  const size_t first = random_() % 2;
  Measure(cases, {first, 1 - first}, receive);
  return TimeLeft() > Seconds::zero();
}

}  // namespace clgate
