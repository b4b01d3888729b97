#pragma once

#include <string>
#include <vector>

namespace clgate {

// One stretch of both sides' traced runs, on one scale, for the report to draw.
struct TimelineView {
  struct Lane {
    std::string name;
    // A digit for each of the stretch's equal parts, from 0 for idle to 9 for busy. They end where
    // the run does.
    std::string base, next;
  };

  std::string title;
  double span_ns = 0;
  std::vector<Lane> lanes = {};
};

}  // namespace clgate
