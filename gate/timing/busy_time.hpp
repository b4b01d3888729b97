#pragma once

#include <algorithm>
#include <cmath>

#include "gate/timing/timeline.hpp"

namespace clgate {

// The moments at which at least one of some activities runs.
class BusyTime {
 public:
  // `activities` are in the order of their starts. It takes those that `counts`.
  template <typename Test>
  BusyTime(const std::vector<Activity>& activities, Test counts) {
    for (const Activity& activity : activities) {
      if (!counts(activity)) continue;
      if (stretches_.empty() || activity.start_ns > stretches_.back().end_ns)
        stretches_.push_back({activity.start_ns, activity.end_ns, total_ns()});
      stretches_.back().end_ns = std::max(stretches_.back().end_ns, activity.end_ns);
    }
  }

  double total_ns() const { return Before(INFINITY); }
  double Within(double start_ns, double end_ns) const { return Before(end_ns) - Before(start_ns); }

 private:
  struct Stretch {
    double start_ns, end_ns, earlier_ns;
  };

  double Before(double time_ns) const {
    const auto after = std::ranges::upper_bound(stretches_, time_ns, {}, &Stretch::start_ns);
    if (after == stretches_.begin()) return 0;
    const Stretch& last = *std::prev(after);
    return last.earlier_ns + std::min(time_ns, last.end_ns) - last.start_ns;
  }

  std::vector<Stretch> stretches_;
};

}  // namespace clgate
