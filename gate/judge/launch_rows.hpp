#pragma once

#include "gate/model/verdict.hpp"

namespace clgate {

// Gives the kept launches of a recorded kernel one row, which shows the one that did worst. Which
// of them are timed depends on their times in a trial, and no name in a verdict may depend on that.
// A launch with a wrong output keeps its own row.
void JoinLaunchRows(Findings& verdict);

}  // namespace clgate
