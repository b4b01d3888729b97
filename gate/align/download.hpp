#pragma once

#include <algorithm>

#include "gate/recording/expected_data.hpp"
#include "store/flow_format.hpp"

namespace clgate {

// What has had a part in some data.
struct Influences {
  bool is_computed = false;  // by the device, and not only uploaded
  bool is_random = false;    // a random input
  bool is_unstable = false;  // a kernel whose output varies on the same inputs
  bool is_accepted = false;  // a kernel whose change is accepted
  bool is_edited = false;    // a kernel whose code the other side lacks
  double coarsest_step = 0;  // the largest epsilon of the types that its kernels write
  double tolerance = 0;      // the widest that the user has given one of the kernels

  void operator|=(const Influences& more) {
    is_computed |= more.is_computed;
    is_random |= more.is_random;
    is_unstable |= more.is_unstable;
    is_accepted |= more.is_accepted;
    is_edited |= more.is_edited;
    coarsest_step = std::max(coarsest_step, more.coarsest_step);
    tolerance = std::max(tolerance, more.tolerance);
  }
};

// How many launches a thread has made before some call, and how many it makes after.
struct Moment {
  uint64_t before = 0, after = 0;
};

// Data that has reached the host, in any way.
struct Download {
  size_t step = 0;
  flow::Box box = {};
  uint64_t host = 0;  // the address where it has arrived
  std::string digest = {};
  std::string_view content = {};  // packed; none where it was not kept
  std::string type = {};          // of its elements; none where that is unknown
  uint64_t lineage = 0;           // a hash of the commands that have led to its memory's content
  Influences influences = {};
  bool is_view = false;       // the host has not asked for it, but could see it
  bool is_by_chance = false;  // a view at the wait of a thread that does not use the memory
  size_t position = 0;        // among the downloads of its run
  uint64_t launches = 0;      // that have come before it
  Moment moment = {};
  RoundingNoise noise = {};  // where that has been measured
  MayBeInteger may_be_integer = {};

  ExpectedData Expected(FloatTolerance tolerance) const {
    tolerance.stated = std::max(tolerance.stated, influences.tolerance);
    return {content, type, tolerance, noise, may_be_integer};
  }
};

using Downloads = std::vector<Download>;

// `downloads` are in order, and have one at this step.
inline const Download& DownloadAt(const Downloads& downloads, size_t step) {
  return *std::ranges::lower_bound(downloads, step, {}, &Download::step);
}

template <typename Test>
Downloads Only(Downloads downloads, Test test) {
  std::erase_if(downloads, [&](const Download& download) { return !test(download); });
  return downloads;
}

}  // namespace clgate
