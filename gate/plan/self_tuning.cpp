#include "gate/plan/self_tuning.hpp"

#include "gate/recording/record.hpp"
#include "gate/recording/totals.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr int kMostFurtherRuns = 5;
// Every steady program that fails with other launches pays for these.
constexpr int kRunsOfFirstLook = 2;

// A hash of how often each kernel is launched, and on how many work-items. Names may change.
uint64_t LaunchesOf(const Recording& recording) {
  uint64_t sum = 0;
  for (const UseRecord& use : recording.uses) {
    uint64_t hash = Mix(use.launches);
    for (const uint64_t size : FirstOf(use).global) hash = Mix(hash + size);
    sum += hash;
  }
  return sum;
}

// Whether one of some further runs has both other launches and other downloads.
bool Varies(const Recording& recording, const Suite& program, int runs) {
  for (int run = 0; run < runs; ++run) {
    const TemporaryFolder folder;
    const Recording other = RecordedOnce(program, folder.path());
    if (LaunchesOf(other) != LaunchesOf(recording) &&
        HashOfDownloads(other) != HashOfDownloads(recording))
      return true;
  }
  return false;
}

}  // namespace

std::optional<Suite> RecordedAsBaseRan(const Recording& base, const Recording& next,
                                       BothSides<const Suite*> programs) {
  if (programs[0] == nullptr || programs[1] == nullptr || LaunchesOf(base) == LaunchesOf(next) ||
      !Varies(next, *programs[1], kRunsOfFirstLook))
    return std::nullopt;
  // A run is set aside only where the base's downloads follow its launches too.
  if (!Varies(base, *programs[0], kMostFurtherRuns)) return std::nullopt;
  for (int run = 0; run < kMostFurtherRuns; ++run) {
    Suite suite = Recorded(*programs[1]);
    if (LaunchesOf(suite.replayed->recording) == LaunchesOf(base)) return suite;
  }
  return std::nullopt;
}

}  // namespace clgate
