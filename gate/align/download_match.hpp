#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>

#include "gate/align/download.hpp"

namespace clgate {

// The first of the base's downloads that the new side does not give.
struct Mismatch {
  enum class Kind {
    kOtherData,  // a download of the same size has other data
    kAbsent,
    kNotKept,     // the digests differ, and the data is not there to tell by how much
    kSuperseded,  // the new side gives it, and then goes on to other data from the same place
  };

  Kind kind;
  size_t base_step = 0;  // not for kSuperseded
  std::optional<size_t> new_step = {};
  std::string difference = {};  // as "element 7 is 0, expected 1.5"
};

// From the step of each new download that has matched, in whole or in part, to those of the base's.
using MatchedSteps = std::map<size_t, std::set<size_t>>;

struct DownloadMatch {
  std::optional<Mismatch> mismatch = {};
  MatchedSteps used_steps = {};
  double widest_tolerance = 0;  // of the data that is not the same to the last bit
};

// Finds the data of each download of `base` among those of `next`, however it was fetched: split,
// merged, reordered or repeated. Floats may differ by the `tolerance`, or by their noise.
DownloadMatch MatchDownloads(const std::vector<Download>& base, const std::vector<Download>& next,
                             FloatTolerance tolerance);

// Downloads that match if they have the same elements in any order. Their data is in `storage`.
Downloads InAnyOrder(Downloads downloads, std::list<std::string>& storage);

// For two runs that are fetched alike.
DownloadMatch MatchByPosition(const std::vector<Download>& base, const std::vector<Download>& next,
                              FloatTolerance tolerance);

}  // namespace clgate
