#pragma once

#include "gate/model/plan.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Why no case of these two suites can be shown to be identical, or "".
std::string WhyNoneIsIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings);

// Marks the pairings whose two sides do the very same. Where only their sources differ, it builds
// both, and compares the code that they would run, unless the build is among the `metrics`.
void MarkIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings,
                   const std::vector<Metric>& metrics, std::vector<Pairing>& pairings);

}  // namespace clgate
