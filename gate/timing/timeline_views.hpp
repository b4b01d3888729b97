#pragma once

#include "gate/model/timeline_view.hpp"
#include "gate/timing/timeline.hpp"

namespace clgate {

// The whole of both runs' work, and a short stretch from its middle.
std::vector<TimelineView> ViewsOf(const Timeline& base, const Timeline& next);

}  // namespace clgate
