#pragma once

#include "gate/verdict/pairing.hpp"

namespace clgate {

// Whether chance could give `now`, for a count of which two runs gave the others.
bool IsWithinChance(double first, double second, double now);

// Holds the new side's lowest count to the base's highest, plus the spread between the base's runs.
// The threshold comes on top. A peak of memory also fails if no order of the base's threads gives
// it.
CaseVerdict JudgeCount(const Pairing& pairing, const Observation& base, const Observation& next);

// Says how much of a recorded program's time the verdict covers, and faults it for too little.
void JudgeCoverage(double least, Verdict& verdict);

}  // namespace clgate
