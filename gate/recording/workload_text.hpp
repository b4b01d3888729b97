#pragma once

#include <string>

#include "gate/recording/recording.hpp"

namespace clgate {

// The workload file that replays one launch, and checks it against what the program saw.
std::string WorkloadText(const UseRecord& use, const LaunchRecord& sample);

// The same for two launches of a kernel that would replay alike.
std::string ReplayKey(LaunchRecord launch);

std::string WorkloadFileName(const UseRecord& use, const LaunchRecord& sample);

}  // namespace clgate
