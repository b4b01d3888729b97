#include "gate/align/host_doubts.hpp"

#include <algorithm>

#include "gate/align/download_order.hpp"
#include "gate/align/lost_data.hpp"
#include "gate/align/result_text.hpp"

namespace clgate {
namespace {

// Sums over a run's reads. Splitting a read changes none of them.
struct Reads {
  uint64_t bytes = 0;
  std::array<uint64_t, flow::kKindsOfReadEffect> effects = {};

  explicit Reads(const flow::Flow& flow) {
    for (size_t i = 0; i < flow.size(); ++i) {
      const flow::Step step = flow[i];
      if (!step.is_download() || step.sizes.size() != effects.size()) continue;
      bytes += step.box().bytes();
      for (size_t effect = 0; effect < effects.size(); ++effect)
        effects.at(effect) +=
            step.sizes[effect] * (effect >= flow::kHostPitch ? step.box().bytes() : 1);
    }
  }
};

// How many buffers get a random upload that starts like another's.
size_t CountSharedSources(const Dataflow& side) {
  constexpr size_t kTellingBytes = 32;
  std::map<std::string_view, std::set<uint64_t>> memories;
  for (const auto& [place, input] : side.inputs()) {
    const flow::Step step = side.flow()[place.first];
    if (step.content.size() > flow::kMostBytesOfStruct)
      memories[step.content.substr(0, kTellingBytes)].insert(step.box().memory);
  }
  size_t count = 0;
  for (const auto& [start, takers] : memories) count += takers.size() - 1;
  return count;
}

// Fewer waits or reads are a common gain. A further wait may stand for a read, and if there are as
// many of both, a wait has moved. A program with no output has no use for what it reads in place.
Status GravityInPlace(const ComparedRuns& runs, bool reads_less) {
  const auto waits = runs.next().flow().waits().size() <=> runs.base().flow().waits().size();
  const bool is_replaced =
      std::is_gt(waits) ? runs.next().flow().has_zero_copy_memory()
                        : std::is_eq(waits) && !reads_less && runs.next().zero_copy_results() > 0;
  return is_replaced && HasOutput(runs.base().recording()) ? Status::kUndecided : Status::kSame;
}

// Addresses tell something only where the base's two runs agree on their order.
bool AreArraysCrossed(const ComparedRuns& runs) {
  return AreCrossed(runs.base().downloads(), runs.next().downloads()) && runs.have_one_thread() &&
         AreFetchedAlike(runs.base().downloads(), runs.again().downloads());
}

}  // namespace

std::optional<HostDoubt> FindHostDoubt(const ComparedRuns& runs, const MatchedSteps& used_steps) {
  std::optional<HostDoubt> gravest;
  const auto doubt = [&](bool holds, const char* text, Status status) {
    if (holds && (!gravest || status < gravest->without_output)) gravest = {text, status};
  };
  doubt(AreArraysCrossed(runs),
        "two downloads have traded their arrays, or the arrays their places", Status::kChanged);
  doubt(AreTornApart(runs.base().downloads(), runs.next().downloads()) &&
            !AreTornApart(runs.base().downloads(), runs.again().downloads()),
        "the parts of a download no longer lie side by side in the host", Status::kUndecided);
  doubt(CountSharedSources(runs.next()) > CountSharedSources(runs.base()),
        "it uploads the same random array into two buffers, and the base does not",
        Status::kUndecided);
  doubt(IsReadReplaced(runs, used_steps),
        "a read gives other data than the base's at that point, and only a read at another point "
        "gives the base's",
        Status::kUndecided);

  const Reads base(runs.base().flow()), next(runs.next().flow());
  const Reads again = base.effects == next.effects ? base : Reads(runs.again().flow());
  const auto change = [&](flow::ReadEffect effect) {
    const uint64_t before = base.effects.at(effect);
    return (before == again.effects.at(effect) ? next.effects.at(effect) : before) <=> before;
  };
  // A read that has come or gone explains the rest.
  const Status grave = base.bytes == next.bytes ? Status::kUndecided : Status::kSame;
  doubt(std::is_neq(change(flow::kHostPitch)),
        "the rows of a download lie at another pitch in the host", grave);
  doubt(std::is_gt(change(flow::kOverwrittenInput)),
        "a download now lands on the array of an upload", grave);
  // An allocator that uses a freed array again can make these two differ by itself.
  doubt(std::is_lt(change(flow::kOverwrittenInput)),
        "a download no longer lands on the array of an upload", Status::kSame);
  doubt(std::is_neq(change(flow::kOverwrittenResult)),
        "its downloads overwrite each other in another way", Status::kSame);
  doubt(std::is_lt(change(flow::kIsBlocking)),
        "a read no longer blocks, so the host may use its data too soon", Status::kSame);

  doubt(runs.next().zero_copy_results() > runs.base().zero_copy_results(),
        "the device now writes into an array of the host's, as zero-copy memory", Status::kSame);
  const Exposure exposure = CompareExposure(runs, used_steps);
  doubt(
      exposure != Exposure::kSame,
      "it may read zero-copy memory in place, and finds other data there at its waits",
      exposure == Exposure::kLess ? GravityInPlace(runs, next.bytes < base.bytes) : Status::kSame);
  return gravest;
}

std::optional<LaunchFinding> JudgeByOutput(const HostDoubt& doubt, OutputMatch output,
                                           bool has_random_inputs) {
  const std::string text = "The host differs: " + doubt.text;
  if (output == OutputMatch::kDifferent)
    return {
        {"the same data is downloaded, but the program prints or writes something else. " + text,
         Status::kChanged}};
  if (output == OutputMatch::kSame || doubt.without_output == Status::kSame) return std::nullopt;
  const std::string open =
      text + ". Nothing that the program prints or writes shows whether that matters";
  if (doubt.without_output == Status::kChanged)
    return {{"the same data is downloaded. " + open, Status::kChanged}};
  return NotCompared("where the data is in the host. " + open +
                     (has_random_inputs ? ". A fixed seed may help" : ""));
}

}  // namespace clgate
