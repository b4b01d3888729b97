#include "gate/align/lost_data.hpp"

#include <algorithm>

namespace clgate {
namespace {

// By the digest of a new download, the digests of the base's that such data has matched.
using MatchedDigests = std::map<std::string_view, std::set<std::string_view>>;

MatchedDigests DigestsMatchedBy(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  MatchedDigests counterparts;
  for (const auto& [step, base_steps] : used_steps) {
    auto& digests = counterparts[DownloadAt(runs.next().downloads(), step).digest];
    for (const size_t base_step : base_steps)
      digests.insert(DownloadAt(runs.base().downloads(), base_step).digest);
  }
  return counterparts;
}

// The base's reads whose data the new side gets, but not as often at any point with as many
// launches before it or after it.
Downloads MovedReads(const ComparedRuns& runs, const MatchedDigests& counterparts) {
  std::set<std::string_view> matched;
  // By digest and launches, the new side's bytes less the base's.
  std::map<std::pair<std::string_view, uint64_t>, int64_t> from_start, from_end;
  const auto add = [&](std::string_view digest, const Download& download, int64_t sign) {
    const int64_t bytes = sign * static_cast<int64_t>(download.box.bytes());
    from_start[{digest, download.moment.before}] += bytes;
    from_end[{digest, download.moment.after}] += bytes;
  };
  for (const Download& given : runs.next().downloads()) {
    if (!counterparts.contains(given.digest)) continue;
    for (const std::string_view digest : counterparts.at(given.digest)) {
      matched.insert(digest);
      add(digest, given, 1);
    }
  }
  for (const Download& read : runs.base().downloads()) {
    if (!read.is_view) add(read.digest, read, -1);
  }
  return Only(runs.base().downloads(), [&](const Download& read) {
    return !read.is_view && matched.contains(read.digest) &&
           from_start[{read.digest, read.moment.before}] < 0 &&
           from_end[{read.digest, read.moment.after}] < 0;
  });
}

}  // namespace

bool IsReadReplaced(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  const Downloads left_over = Only(runs.next().downloads(), [&](const Download& read) {
    return !read.is_view && !used_steps.contains(read.step);
  });
  if (left_over.empty()) return false;
  const MatchedDigests counterparts = DigestsMatchedBy(runs, used_steps);
  // Splitting or fusing kernels moves every read but the last ones. Such a move counts only beside
  // a read in the middle of the run whose data the base never has.
  const bool is_any_move_telling =
      runs.base().launches() == runs.next().launches() ||
      std::ranges::any_of(left_over, [&](const Download& read) {
        return read.moment.before > 0 && !counterparts.contains(read.digest);
      });
  return std::ranges::any_of(MovedReads(runs, counterparts), [&](const Download& read) {
    return is_any_move_telling || read.moment.after == 0;
  });
}

Exposure CompareExposure(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  const Dataflow& base = runs.base();
  const Dataflow& next = runs.next();
  if (!base.has_zero_copy_memory() || !runs.randomness().has_steady_launches())
    return Exposure::kSame;
  // States are the same if the same commands lead to them, or if their downloads have matched.
  std::map<uint64_t, uint64_t> given = next.exposed_bytes();
  for (const auto& [step, base_steps] : used_steps) {
    const auto own = next.exposed_bytes().find(DownloadAt(next.downloads(), step).lineage);
    if (own == next.exposed_bytes().end()) continue;
    for (const size_t base_step : base_steps) {
      const uint64_t lineage = DownloadAt(base.downloads(), base_step).lineage;
      if (!next.exposed_bytes().contains(lineage))
        given[lineage] = std::max(given[lineage], own->second);
    }
  }
  const bool has_other_kernels =
      base.launches() != next.launches() ||
      std::ranges::any_of(next.downloads(),
                          [](const Download& download) { return download.influences.is_edited; });
  Exposure exposure = Exposure::kSame;
  for (const auto& [lineage, bytes] : base.exposed_bytes()) {
    const bool is_known = given.contains(lineage) || !has_other_kernels;
    if (given[lineage] >= bytes) continue;
    // A state that the base's second run lacks is due to the timing of its threads.
    const auto again = runs.again().exposed_bytes().find(lineage);
    if (again == runs.again().exposed_bytes().end() || given[lineage] >= again->second) continue;
    exposure = std::max(exposure, is_known ? Exposure::kLess : Exposure::kUnknown);
  }
  return exposure;
}

}  // namespace clgate
