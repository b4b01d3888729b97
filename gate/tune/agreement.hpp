#pragma once

#include "gate/tune/entrants.hpp"

namespace clgate {

// Of those that no fixed answer checks, only a majority with one output stays racing.
void RequireAgreement(Worker& worker, std::vector<Entrant>& entrants);

}  // namespace clgate
