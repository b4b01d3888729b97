#pragma once

#include <string>
#include <vector>

#include "recorder/snapshot.hpp"

namespace clgate::recorder {

// Has the device hash each whole block of a large buffer, so that only blocks with new content must
// come to the host. Empty where that would save no time, or the driver refuses. No queue may have
// work left.
std::vector<std::string> FingerprintsOf(const Region& region, cl_command_queue queue);

}  // namespace clgate::recorder
