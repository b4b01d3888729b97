#pragma once

#include "gate/live/measured_gate.hpp"

namespace clgate {

inline constexpr const char* kSameCodeWarning =
    "Warning: both sides are the same code on the same driver.";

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

// Asks for rounds until every case is decided or the budget ends, and judges them. Throws
// UsageError for a budget in which no regression could be shown.
GateOutcome JudgeGate(MeasuredGate& gate, const GateOptions& options);

}  // namespace clgate
