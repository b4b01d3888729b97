#pragma once

#include "gate/tune/entrants.hpp"

namespace clgate {

// One that has not run joins the size that its name suggests.
std::vector<Field> GroupBySize(std::vector<Entrant> entrants);

}  // namespace clgate
