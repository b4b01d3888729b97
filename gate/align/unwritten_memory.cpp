#include "gate/align/unwritten_memory.hpp"

#include <algorithm>

namespace clgate {
namespace {

// About 0.75 as a float, and large as an integer, so that no tolerance takes it for 0.
constexpr uint8_t kUnwrittenByte = 0x3F;

size_t CountWrites(const flow::Flow& flow) {
  size_t count = 0;
  for (size_t i = 0; i < flow.size(); ++i) {
    const flow::Step::Kind kind = flow[i].kind;
    if (kind == flow::Step::Kind::kFill || kind == flow::Step::Kind::kUpload) ++count;
  }
  return count;
}

bool WritesLess(const Dataflow& base, const Dataflow& next) {
  return CountWrites(next.flow()) < CountWrites(base.flow()) ||
         std::ranges::any_of(next.unwritten(), [&](const auto& place) {
           return base.unwritten().contains(place.first) &&
                  place.second > base.unwritten().at(place.first);
         });
}

}  // namespace

UnwrittenMemory CheckUnwrittenMemory(const ComparedRuns& runs, ResultMatcher& matcher,
                                     const Downloads& matched, double tolerance) {
  const Downloads wanted =
      Only(matched, [](const Download& download) { return !download.influences.is_unstable; });
  if (wanted.empty() ||
      std::ranges::includes(runs.base().takers_of_unwritten(), runs.next().takers_of_unwritten()))
    return {};
  const CommandsReplay own = runs.Replay(runs.next(), {kUnwrittenByte});
  std::string fault = own.fault();
  if (fault.empty()) {
    if (!matcher.MatchWithinTolerance(wanted, own.downloads()).mismatch) return {};
    // The base may depend on such memory too, as when it downloads padding.
    const CommandsReplay old = runs.Replay(runs.base(), {kUnwrittenByte});
    std::set<size_t> steps;
    for (const Download& download : wanted) steps.insert(download.step);
    const auto is_wanted = [&](const Download& download) { return steps.contains(download.step); };
    const std::optional<Mismatch> mismatch =
        matcher.MatchWithinTolerance(Only(old.downloads(), is_wanted), own.downloads()).mismatch;
    if (mismatch && runs.ReplayGives(runs.next(), wanted, tolerance)) return {mismatch};
    fault = mismatch ? "the replay does not give the program's own downloads" : old.fault();
  }
  // Where no replay can be had, only a sign that less is written withholds the pass.
  return {.doubt = WritesLess(runs.base(), runs.next()) ? fault : ""};
}

}  // namespace clgate
