#pragma once

#include <bitset>

#include "gate/timing/timed_run.hpp"

namespace clgate {

// A program that runs for a fixed time does less when it is slower, so its time counts for each
// unit of work.

using ClockedAmounts = std::bitset<recorder::kKindsOfAmount>;

// Whether the new side did another amount of work in about the base's time.
bool MayRunForFixedTime(const TimedRun& base, const TimedRun& next);

// The amounts that follow the clock. It runs the program once more, and stops it for half of the
// time, throughout, while a thread in it uses up CPU time. They are those that then fall short of
// its `usual` run's.
ClockedAmounts FindClockedAmounts(const Suite& program, const TimedRun& usual);

// The logarithm of the new side's work over the base's.
struct WorkRatio {
  double value = 0;
  double error = 0;  // where the amounts disagree
};
WorkRatio CompareWork(const Amounts& base, const Amounts& next, ClockedAmounts clocked);

}  // namespace clgate
