#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "gate/suites/suite.hpp"
#include "gate/verdict/policy.hpp"
#include "gate/verdict/verdict.hpp"

namespace clgate {

struct GateOptions {
  Seconds budget{0};
  bool allow_other_device = false;
  bool may_pin = true;

  // The part of the suite that this gate judges. The other cases still count towards the promise.
  std::function<bool(const std::string& name)> holds = [](const std::string&) { return true; };
};

struct GateOutcome {
  Verdict verdict;
  size_t tests = 0;
  size_t rounds = 0;
  Seconds time{0};
  bool in_turns = false;
  bool is_same_code = false;                                  // and on the same driver
  std::map<std::string, std::vector<double>> slowdowns = {};  // of each case's rounds

  // The verdict, with its method and any warning about the two sides.
  Verdict Described() const;
};

// Plays rounds until every case is decided or the budget ends. The caller of a part decides whether
// enough was compared. Throws UsageError for a budget in which no regression could be shown.
GateOutcome Gate(Suite base, Suite next, const Policy& policy, const GateOptions& options);

}  // namespace clgate
