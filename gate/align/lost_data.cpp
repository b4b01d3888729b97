#include "gate/align/lost_data.hpp"

#include <algorithm>

namespace clgate {
namespace {

// By the digest of some data and a count of launches, how many bytes of it arrive at that count.
using Arrivals = std::map<std::pair<std::string_view, uint64_t>, uint64_t>;

// The base's reads whose data arrives less often on the new side, at the same count of launches.
std::set<size_t> ReadsLostAt(uint64_t Moment::*count, const ComparedRuns& runs,
                             const MatchedSteps& used_steps) {
  Arrivals wanted, given;
  for (const Download& read : runs.base().downloads())
    wanted[{read.digest, read.moment.*count}] += read.is_view ? 0 : read.box.bytes();
  for (const Download& own : runs.next().downloads())
    given[{own.digest, own.moment.*count}] += own.box.bytes();
  std::map<size_t, std::set<std::string_view>> matches;  // by step of the base
  for (const auto& [step, base_steps] : used_steps) {
    for (const size_t base_step : base_steps)
      matches[base_step].insert(DownloadAt(runs.next().downloads(), step).digest);
  }
  std::set<size_t> lost;
  for (const auto& [step, digests] : matches) {
    const Download& read = DownloadAt(runs.base().downloads(), step);
    uint64_t bytes = 0;
    for (const std::string_view digest : digests) bytes += given[{digest, read.moment.*count}];
    if (!read.is_view && bytes < wanted[{read.digest, read.moment.*count}]) lost.insert(step);
  }
  return lost;
}

}  // namespace

bool IsReadReplaced(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  const Downloads left_over = Only(runs.next().downloads(), [&](const Download& read) {
    return !read.is_view && !used_steps.contains(read.step);
  });
  if (left_over.empty()) return false;
  std::set<std::string_view> matched;
  for (const auto& [step, base_steps] : used_steps)
    matched.insert(DownloadAt(runs.next().downloads(), step).digest);
  // Splitting or fusing kernels moves every read but the last ones. Such a move counts only beside
  // a read in the middle of the run whose data the base never has.
  bool is_any_move_telling = runs.base().launches() == runs.next().launches();
  uint64_t left_bytes = 0;
  for (const Download& read : left_over) {
    left_bytes += read.box.bytes();
    is_any_move_telling |= read.moment.before > 0 && !matched.contains(read.digest);
  }
  const std::set<size_t> lost_from_start = ReadsLostAt(&Moment::before, runs, used_steps);
  return std::ranges::any_of(ReadsLostAt(&Moment::after, runs, used_steps), [&](size_t step) {
    const Download& read = DownloadAt(runs.base().downloads(), step);
    return lost_from_start.contains(step) && read.box.bytes() <= left_bytes &&
           (is_any_move_telling || read.moment.after == 0);
  });
}

Exposure CompareExposure(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  const Dataflow& base = runs.base();
  const Dataflow& next = runs.next();
  if (!base.flow().has_zero_copy_memory() || !runs.randomness().has_steady_launches())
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
