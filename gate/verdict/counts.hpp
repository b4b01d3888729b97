#pragma once

#include "gate/verdict/pairing.hpp"

namespace clgate {

// Whether chance could give `now`, for a count of which two runs gave the others.
bool IsWithinChance(double first, double second, double now);

// A count has no noise, so the threshold alone decides. One with a warning varies between runs, and
// is only shown, unless it has grown beyond chance.
CaseVerdict JudgeCount(const Pairing& pairing, const Observation& base, const Observation& next);

// Says how much of a recorded program's time the verdict covers, and faults it for too little.
void JudgeCoverage(double least, Verdict& verdict);

}  // namespace clgate
