#pragma once

#include "gate/model/plan.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Pairs the cases of two listed suites. A listing does not tell a case's work, so where both sides
// have cases left over, each of those is prepared once, and `listings` get what that shows.
std::vector<Pairing> PairListedCases(const BothSides<Side>& sides, BothSides<Listing>& listings,
                                     Policy policy);

}  // namespace clgate
