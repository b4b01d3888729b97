#pragma once

#include "gate/judge/live_judge.hpp"
#include "gate/measure/suite_rounds.hpp"
#include "gate/plan/planned_gate.hpp"

namespace clgate {

inline constexpr const char* kSameCodeWarning =
    "Warning: both sides are the same code on the same driver.";

struct GateOptions : LiveOptions, PlanOptions {
  bool explains = false;             // why each slower case is
  std::filesystem::path keep = {};   // for the files that this reads
  std::filesystem::path trace = {};  // for the timelines of a recorded program
  size_t budget_shares = 1;          // of the user's budget, of which `budget` is one
};

struct GateOutcome {
  Verdict verdict;
  size_t tests = 0;
  RoundRecord record = {};
  Seconds time{0};
  BothSides<LoadedFiles> loaded = {};
  // On the same driver, as after a build that did not happen or a setting that had no effect.
  bool is_same_code = false;

  // Whether a case ran only on the new side.
  bool HasBaseFailed() const;
};

// Plans a gate, measures rounds until every case is decided or the budget ends, and judges them.
// Throws UsageError for a budget in which no regression could be shown.
GateOutcome GateLive(const Suite& base, const Suite& next, const Policy& policy,
                     const GateOptions& options);

}  // namespace clgate
