#pragma once

#include <map>
#include <set>

#include "gate/model/policy.hpp"
#include "gate/model/verdict.hpp"
#include "protocol/case_facts.hpp"

namespace clgate {

// The whole outranks the parts: what a program's own runs say of its time settles its other cases.
struct WholeTime {
  bool is_judged = false;  // so that the rules apply, though perhaps another shard has the case
  std::optional<CaseVerdict> work = {};        // total/work_time, as it stands
  double asked_threshold = kDefaultThreshold;  // for it, before any widening
  bool has_failed = false;                     // on one of its times or figures
  // Its work takes longer and the program does not, as when the first command is issued sooner.
  bool has_only_moved = false;
  std::set<std::string> rates = {};            // the printed figures that are better when higher
  bool has_rate = false;                       // one of those has been compared and decided
  std::map<std::string, double> weights = {};  // how many of the base's launches a case stands for
  double device_ns = 0;                        // of all those

  // Takes in what the rows say so far.
  void Consider(const CaseVerdict& row);

  // Makes a row that is slower or undecided a skipped one, where the whole settles it. Returns
  // whether it has.
  bool Outrank(CaseVerdict& row) const;
};

// The slowdown of the work that fails, before any widening for a very short program.
double AskedThresholdOf(const CasePolicy& work);

// Applies that to the verdict's rows, and notes the kernels that are slower and pass.
void OutrankParts(WholeTime whole, Findings& verdict);

// Whether a round's growth of the work is more than twice that of the whole run.
bool HasTimeMoved(const Observation& base, const Observation& next);

}  // namespace clgate
