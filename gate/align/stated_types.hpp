#pragma once

#include "gate/model/policy.hpp"
#include "gate/recording/recording.hpp"

namespace clgate {

// Gives each buffer the type that the config states for it. Throws UsageError where that does not
// fit its size.
Recording WithStatedTypes(Recording recording, const Policy& policy);

}  // namespace clgate
