#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Notes in `first` what another run of the same program did otherwise.
void NoteWhatVaries(Recording& first, const Recording& second);

// The flows of the second run, with its launches numbered as the uses of the first.
std::vector<FlowRecord> FlowsInTermsOf(const Recording& first, const Recording& second);

// Makes `counts` the highest and `second_counts` the lowest, with those of one more run.
void WidenCounts(Recording& recording, const Recording& other_run);

// A program with a cache of its own builds more in its first run than in a later one, which counts.
void SettleBuilds(uint64_t later_builds, Recording& recording);

// Whether chance could give `now`, for a count of which two runs gave the others.
bool IsWithinChance(double first, double second, double now);

// Whether the order of its threads could change the peak of memory by more than 1%.
bool AllocatesInSeveralThreads(const Recording& recording);

// Whether a count that is judged has varied by more than 1%, or may do so.
bool HasUnsteadyCounts(const Recording& recording);

}  // namespace clgate
