#pragma once

#include <set>

#include "gate/results/results.hpp"
#include "gate/suites/worker.hpp"
#include "gate/tune/tuning.hpp"

// Which configurations may race, and against which.
namespace clgate {

struct Entrant : TunedCase {
  std::string run_name = {};
  CaseFacts facts = {};  // of its first run

  // Takes it out of the race if the worker has stopped running it. Returns whether it goes on.
  bool Follow(const Worker& worker);
  // Runs it for a moment, and checks its launches for `check_time`. Returns whether it goes on.
  bool Try(Worker& worker, Seconds check_time);
};

// The configurations of one size.
struct Field {
  std::string name;
  std::vector<Entrant> entrants;
};

// Runs each case once, and groups them by their work. Only those with a right output are racing.
// Throws a UsageError for a workload whose every case has a mistake.
std::vector<Field> EnterCases(const Side& side, const std::vector<CaseResult>& listed,
                              const std::set<std::string>& checked_only);

}  // namespace clgate
