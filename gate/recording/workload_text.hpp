#pragma once

#include <string>

#include "gate/recording/recording.hpp"

namespace clgate {

// The workload file that replays one launch, and checks it against what the program saw.
std::string WorkloadText(const UseRecord& use, const LaunchRecord& sample);

std::string WorkloadFileName(const UseRecord& use, const LaunchRecord& sample);

}  // namespace clgate
