#pragma once

#include "gate/model/plan.hpp"

namespace clgate {

// Holds the new side's lowest count to the base's highest, plus the spread between the base's runs.
// The threshold comes on top. A peak of memory also fails if no order of the base's threads gives
// it.
CaseVerdict JudgeCount(const Pairing& pairing, const Observation& base, const Observation& next);

// Adds total/result from the two setups, which have only a hash of it.
void JudgeStoredResult(const CasePolicy& policy, Findings& verdict);

// Adds a recorded program's counts, such as its bytes and builds.
void JudgeCounts(const ProgramPlan& program, bool transfers_follow_clock, Findings& verdict);

// Adds what is judged of a recorded program as a whole. The verdict has its launches and its timed
// cases already.
void JudgeProgram(const ProgramPlan& program, bool transfers_follow_clock, Findings& verdict);

}  // namespace clgate
