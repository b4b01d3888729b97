#pragma once

#include "gate/results/setup.hpp"
#include "gate/suites/suite.hpp"

// Left free, two of PoCL's threads can share a CPU for a whole process, which doubles its times.
namespace clgate {

inline constexpr const char* kPoclAffinity = "POCL_AFFINITY";

// Whether the user has set how many threads PoCL has, or where they run.
bool HasChosenPoclThreads(const Setup& setup);

// Adds POCL_AFFINITY=1 where the suite runs on PoCL, the user has not chosen, and PoCL could pin.
// Returns whether it did.
bool PinPoclThreads(Suite& suite, const Setup& setup);

}  // namespace clgate
