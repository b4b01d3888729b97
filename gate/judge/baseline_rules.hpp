#pragma once

#include "gate/model/verdict.hpp"
#include "gate/results/results.hpp"

namespace clgate {

// Why no later check could pass the saved case, or "".
std::string BreakageOf(const CaseResult& saved);

// What a check has found of a baseline's code.
struct BaselineEvidence {
  std::vector<Verdict> live = {};  // against each of its builds; none where it cannot be had
  std::string shared_change = {};  // what has changed for both sides alike, such as the driver
  bool is_base_doubtful = false;   // a rebuilt base may not be the saved code
  // By case, a rebuilt base's figure over the stored one, where the two are far apart.
  std::map<std::string, double> far_off = {};
};

// Joins the live verdicts under `heading`. The stored figures judge the cases that those cannot,
// and are measured only then. Cases that were saved broken are skipped, since they have no
// standard.
Verdict JudgeAgainstBaseline(const Results& saved, const Findings& heading,
                             const BaselineEvidence& evidence,
                             const std::function<Verdict()>& by_stored_figures);

}  // namespace clgate
