#include "gate/plan/self_tuning.hpp"

#include <algorithm>

#include "gate/recording/record.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr int kMostFurtherRuns = 5;

// A hash of how often each kernel is launched, and on how many work-items.
uint64_t LaunchesOf(const Recording& recording) {
  uint64_t sum = 0;
  for (const UseRecord& use : recording.uses) {
    uint64_t hash = Mix(Hash(use.kernel) + use.launches);
    for (const uint64_t size : FirstOf(use).global) hash = Mix(hash + size);
    sum += hash;
  }
  return sum;
}

bool Varies(const Recording& recording, const Suite& program, int runs) {
  for (int run = 0; run < runs; ++run) {
    const TemporaryFolder folder;
    if (LaunchesOf(RecordedOnce(program, folder.path())) != LaunchesOf(recording)) return true;
  }
  return false;
}

}  // namespace

std::optional<Suite> RecordedAsBaseRan(const Recording& base, const Recording& next,
                                       BothSides<const Suite*> programs) {
  if (programs[0] == nullptr || programs[1] == nullptr || LaunchesOf(base) == LaunchesOf(next) ||
      !Varies(next, *programs[1], 1))
    return std::nullopt;
  // An edit that makes a steady program vary must not pass by a lucky run.
  const bool has_varied = std::ranges::any_of(
      base.uses, [](const UseRecord& use) { return use.second_launches != use.launches; });
  if (!(has_varied && !base.second_flows.empty()) && !Varies(base, *programs[0], kMostFurtherRuns))
    return std::nullopt;
  for (int run = 0; run < kMostFurtherRuns; ++run) {
    Suite suite = Recorded(*programs[1]);
    if (LaunchesOf(suite.replayed->recording) == LaunchesOf(base)) return suite;
  }
  return std::nullopt;
}

}  // namespace clgate
