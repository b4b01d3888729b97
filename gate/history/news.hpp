#pragma once

#include "gate/history/changes.hpp"

namespace clgate {

// Marks the changes for the worse that only the runs from `since` on have shown, and returns their
// number. Creep is new again each time that its case gets worse by another threshold.
size_t MarkNews(const Machine& machine, const Policy& policy, Date since, Changes& changes);

}  // namespace clgate
