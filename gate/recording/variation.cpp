#include "gate/recording/variation.hpp"

#include <algorithm>

namespace clgate {
namespace {

constexpr uint64_t kSteadyParts = 100;  // a difference of one part in this many does not count

// With no `other`, nothing is known to stay the same.
void NoteWhatVaries(LaunchRecord& sample, const LaunchRecord* other) {
  const bool is_alike = other != nullptr && other->arguments.size() == sample.arguments.size() &&
                        other->memories.size() == sample.memories.size();
  sample.shape_varies = !is_alike || sample.global != other->global ||
                        sample.local != other->local || sample.offset != other->offset;
  for (size_t i = 0; i < sample.arguments.size(); ++i) {
    ArgumentRecord& own = sample.arguments[i];
    own.varies = !is_alike || own.value != other->arguments[i].value ||
                 own.offset != other->arguments[i].offset || own.size != other->arguments[i].size;
    if (own.varies && is_alike) own.second_value = other->arguments[i].value;
  }
  for (size_t i = 0; i < sample.memories.size(); ++i) {
    MemoryRecord& own = sample.memories[i];
    own.data_varies = !is_alike || own.before != other->memories[i].before;
    own.size_varies = !is_alike || own.bytes != other->memories[i].bytes;
  }
}

std::vector<UseRecord>::const_iterator FindTwin(const UseRecord& use, const Recording& other_run) {
  return std::ranges::find_if(other_run.uses, [&](const UseRecord& other) {
    return other.kernel == use.kernel && other.number == use.number;
  });
}

}  // namespace

// Two runs say little of the spread, so the margin is a multiple of it.
bool IsWithinChance(double first, double second, double now) {
  const auto [low, high] = std::minmax(first, second);
  const double margin = 3 * (high - low);
  return now >= low - margin && now <= high + margin;
}

void WidenCounts(Recording& recording, const Recording& other_run) {
  for (size_t i = 0; i < recording.counts.size(); ++i) {
    recording.counts.at(i) = std::max(recording.counts.at(i), other_run.counts.at(i));
    recording.second_counts.at(i) = std::min(recording.second_counts.at(i), other_run.counts.at(i));
  }
}

void SettleBuilds(uint64_t later_builds, Recording& recording) {
  for (Counts* counts : {&recording.counts, &recording.second_counts})
    (*counts)[recorder::kBuilds] = std::min((*counts)[recorder::kBuilds], later_builds);
}

bool AllocatesInSeveralThreads(const Recording& recording) {
  const uint64_t all = recording.counts[recorder::kThreadPeaks];
  return kSteadyParts * (all - recording.counts[recorder::kLargestThreadPeak]) > all;
}

bool HasUnsteadyCounts(const Recording& recording) {
  return AllocatesInSeveralThreads(recording) ||
         std::ranges::any_of(std::array{recorder::kBytesToDevice, recorder::kBytesFromDevice,
                                        recorder::kBuilds, recorder::kPeakMemory},
                             [&](size_t i) {
                               const uint64_t highest = recording.counts.at(i);
                               return kSteadyParts * (highest - recording.second_counts.at(i)) >
                                      highest;
                             });
}

std::vector<FlowRecord> FlowsInTermsOf(const Recording& first, const Recording& second) {
  std::vector<FlowRecord> flows = second.flows;
  for (FlowRecord& process : flows) {
    for (uint64_t& place : process.uses) {
      if (place == flow::Flow::kNoUse) continue;
      const auto own = FindTwin(second.uses[place], first);
      place = own == first.uses.end() ? flow::Flow::kNoUse
                                      : static_cast<uint64_t>(own - first.uses.cbegin());
    }
  }
  return flows;
}

void NoteWhatVaries(Recording& first, const Recording& second) {
  WidenCounts(first, second);
  first.failed_builds = std::max(first.failed_builds, second.failed_builds);
  first.is_flow_cut |= second.is_flow_cut;
  std::ranges::copy(second.blobs.folders, std::back_inserter(first.blobs.folders));
  std::ranges::copy(second.outputs, std::back_inserter(first.outputs));
  first.second_flows = FlowsInTermsOf(first, second);
  for (UseRecord& use : first.uses) {
    const auto other = FindTwin(use, second);
    use.second_launches = other == second.uses.end() ? 0 : other->launches;
    if (other == second.uses.end() || other->calls != use.calls) use.calls = 0;
    for (LaunchRecord& sample : use.samples) {
      const LaunchRecord* twin = nullptr;
      if (other != second.uses.end()) {
        const auto found =
            std::ranges::find(other->samples, sample.ordinal, &LaunchRecord::ordinal);
        if (found != other->samples.end()) twin = &*found;
      }
      NoteWhatVaries(sample, twin);
    }
  }
}

}  // namespace clgate
