#pragma once

#include <chrono>
#include <random>
#include <set>

#include "gate/suites/affinity.hpp"
#include "gate/tune/entrants.hpp"
#include "gate/tune/standings.hpp"

namespace clgate {

// What the rounds of all sizes share.
struct RoundTerms {
  double threshold = 0;
  PinPlan pins;
  std::chrono::steady_clock::time_point deadline = {};
  std::mt19937_64 random{std::random_device()()};
};

// The race of one size. In a round, one worker holds the leader, and the other takes turns with it
// for each open configuration.
class SizeRace {
 public:
  SizeRace(Field field, double threshold);

  size_t OpenCount() const { return standings_.Open().size(); }
  void RunRound(Worker& pacer, Worker& challenger, RoundTerms& terms);
  // Checks many more launches of those that would be named. Returns whether they all passed.
  bool ConfirmWinners(Worker& worker);
  TunedSize Result() const;

 private:
  void Prepare(Worker& worker, size_t configuration) const;
  // Removes the configuration if it has failed. Returns whether it goes on.
  bool Follow(const Worker& worker, size_t configuration);

  Field field_;
  Standings standings_;
  std::map<size_t, std::vector<double>> times_ns_;  // of each configuration's meetings
  std::set<size_t> confirmed_;
};

}  // namespace clgate
