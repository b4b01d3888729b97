#pragma once

#include <optional>

#include "gate/model/plan.hpp"
#include "gate/recording/recording.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// A program that tunes itself as it starts may choose other batches in each run, and then downloads
// other data. If both programs are seen to vary in that way, this records the new
// side until it launches as the base did. Nothing if they are not, or if no such run comes.
std::optional<Suite> RecordedAsBaseRan(const Recording& base, const Recording& next,
                                       BothSides<const Suite*> programs);

}  // namespace clgate
