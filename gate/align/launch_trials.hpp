#pragma once

#include "gate/recording/expected_data.hpp"
#include "gate/recording/replays.hpp"

namespace clgate {

// An edited kernel's launch on the data of one of the base's.
struct LaunchTrial {
  std::string kernel;
  LaunchRecord base;
  LaunchRecord own;  // it must leave the base's output. Once it has passed, it has its own.
  FloatTolerance tolerance = {};
  std::optional<Problem> failure = {};
};

// Replays each trial, and sets its failure. An output may differ by its tolerance, or by as much as
// rounding moves the base's own. `blobs` has the data of both sides, and gets the new outputs.
void RunTrials(std::vector<LaunchTrial>& trials, BlobFolders& blobs,
               const StartReplays& start_replays);

// The tolerance that would pass an output. It is infinite if the fault does not look like rounding.
double NeededTolerance(const Problem& fault);

}  // namespace clgate
