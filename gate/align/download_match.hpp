#pragma once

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
    kCrossed,     // it arrives at the address of another download
  };

  Kind kind;
  size_t base_step = 0;  // not for kSuperseded
  std::optional<size_t> new_step = {};
  std::string difference = {};  // as "element 7 is 0, expected 1.5"
};

struct DownloadMatch {
  std::optional<Mismatch> mismatch = {};
  std::set<size_t> used_steps = {};  // of the new downloads that have matched, in whole or in part
  bool is_exact = true;
};

// Finds the data of each download of `base` among those of `next`, however it was fetched: split,
// merged, reordered or repeated. Floats may differ by the relative `tolerance`.
DownloadMatch MatchDownloads(const std::vector<Download>& base, const std::vector<Download>& next,
                             double tolerance);

// Whether two runs download the same places in the same order, and to addresses in the same order.
// Each download must then match the one at its own position, or two results could trade places.
bool AreFetchedAlike(const std::vector<Download>& base, const std::vector<Download>& next);
DownloadMatch MatchByPosition(const std::vector<Download>& base, const std::vector<Download>& next,
                              double tolerance);

// Finds the first of two downloads that have traded their addresses in the host, in a run that
// fetches the same places in the same order, into the same arrays.
std::optional<Mismatch> FindCrossing(const std::vector<Download>& base,
                                     const std::vector<Download>& next);

// Finds a new download that takes the place of the last matched one from the same memory, as that
// of a loop's extra pass does. Any other further download is harmless.
std::optional<Mismatch> FindSuperseding(const std::vector<Download>& next,
                                        const std::set<size_t>& used_steps);

}  // namespace clgate
