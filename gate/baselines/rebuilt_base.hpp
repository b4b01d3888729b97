#pragma once

#include "gate/model/verdict.hpp"
#include "gate/results/results.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// A base that was built again from git is the baseline's code only if the baseline was saved from a
// current binary, and with the same build settings. So this finds the cases in which `base`
// takes over twice or under half of its `stored` time, and the counts that are a quarter off.
std::map<std::string, double> FarOffCases(const Suite& base, const Results& stored,
                                          const Verdict& verdict);

}  // namespace clgate
