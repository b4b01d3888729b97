#pragma once

#include "gate/live/suite_rounds.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {

// Pairs the cases of two listed suites. A listing does not tell a case's work, so where both sides
// have cases left over, each of those is prepared once, and `listings` get what that shows.
std::vector<Pairing> PairListedCases(const BothSides<Side>& sides, BothSides<Listing>& listings,
                                     Policy policy);

}  // namespace clgate
