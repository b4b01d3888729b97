#pragma once

#include <string>

#include "gate/results/results.hpp"
#include "gate/verdict/verdict.hpp"

// What a baseline's stored figures add to the verdict of a check.
namespace clgate {

// Why no later check could pass the saved case, or "".
std::string BreakageOf(const CaseResult& saved);

// Skips the cases that were broken when they were saved: they have no standard to be held to.
void SkipKnownBreakage(const Results& saved, Verdict& verdict);

// Adds a note when the base runs slower today than its stored figures, by more than the threshold.
void NoteDrift(const Results& saved, Verdict& live);

// The reasons for which a live gate alone cannot judge a case.
struct LiveDoubts {
  std::string shared_change = {};  // what has changed for both sides alike, such as the driver
  bool is_base_doubtful = false;   // the rebuilt base may not be the saved code
};

bool NeedsStoredFigures(const Results& saved, const LiveDoubts& doubts, const Verdict& live);

// Gives each case in doubt the verdict of the stored figures, where that is worse or the only one.
void AddSecondOpinion(const Results& saved, const LiveDoubts& doubts, const Verdict& stored,
                      Verdict& live);

}  // namespace clgate
