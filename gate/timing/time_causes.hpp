#pragma once

#include "gate/model/verdict.hpp"
#include "gate/timing/breakdown.hpp"

namespace clgate {

// Why a program takes longer: the parts of its time that grew most, each with its place in the
// code. Unless the `whole_run` is in question, only the parts of its work count. Never empty.
std::vector<Cause> WhyProgramIsSlower(const Breakdown& base, const Breakdown& next, bool whole_run);

}  // namespace clgate
