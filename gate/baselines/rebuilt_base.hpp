#pragma once

#include "gate/results/results.hpp"
#include "gate/suites/suite.hpp"
#include "gate/verdict/verdict.hpp"

namespace clgate {

// A base that was built again from git is the baseline's code only if the baseline was saved from a
// current binary, and with the same build settings. So a case in which `base` takes over twice or
// under half of its `stored` time does not pass, nor does a count that is a quarter off. Returns
// whether there is no such case.
bool HoldToStoredFigures(const Suite& base, const Results& stored, Verdict& verdict);

}  // namespace clgate
