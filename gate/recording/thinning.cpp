#include "gate/recording/thinning.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace clgate {
namespace {

// A trial's times are rough. A sample that stays without need costs a little time, and no more.
constexpr double kAlikeInCost = 1.5;
constexpr double kAlikeInChange = 1.25;
constexpr double kNegligibleNs = 10'000;

bool AreAlike(double first, double second, double factor) {
  const auto [low, high] = std::minmax(first, second);
  return high <= factor * low || high - low < kNegligibleNs;
}

bool Writes(const LaunchRecord& sample) {
  return std::ranges::any_of(sample.memories, &MemoryRecord::is_written);
}

bool IsSameLaunch(const LaunchRecord& a, const LaunchRecord& b) {
  return a.program.id == b.program.id && IsSameCall(a, b) &&
         a.not_replayable_reason == b.not_replayable_reason && a.check_fault == b.check_fault &&
         std::ranges::equal(a.memories, b.memories, {}, &MemoryRecord::before,
                            &MemoryRecord::before);
}

bool StandsFor(const LaunchRecord& earlier, const LaunchRecord& later) {
  if (earlier.not_replayable_reason != later.not_replayable_reason ||
      earlier.check_fault != later.check_fault)
    return false;
  return !earlier.not_replayable_reason.empty() ||
         (earlier.program.id == later.program.id && (Writes(earlier) || !Writes(later)) &&
          AreAlike(earlier.replayed_ns, later.replayed_ns, kAlikeInCost));
}

void Merge(UseRecord& use, size_t index, size_t into) {
  use.samples[into].weight += use.samples[index].weight;
  use.samples.erase(use.samples.begin() + static_cast<ptrdiff_t>(index));
}

// The sample before `end` that is nearest in cost to that at `index`, of those that `may` stand in.
template <typename May>
std::optional<size_t> Nearest(const UseRecord& use, size_t index, size_t end, May may) {
  const auto distance = [&](size_t other) {
    return std::abs(use.samples[other].replayed_ns - use.samples[index].replayed_ns);
  };
  std::optional<size_t> nearest;
  for (size_t other = 0; other < end; ++other) {
    if (other != index && may(other) && (!nearest || distance(other) < distance(*nearest)))
      nearest = other;
  }
  return nearest;
}

}  // namespace

void Thin(UseRecord& use) {
  UseRecord twin = use;
  ThinTogether(use, twin, [](const LaunchRecord&) { return false; });
}

void ThinTogether(UseRecord& base, UseRecord& next,
                  const std::function<bool(const LaunchRecord&)>& is_wanted) {
  for (size_t index = 0; index < base.samples.size();) {
    const std::optional<size_t> into = Nearest(base, index, index, [&](size_t earlier) {
      const double change =
          next.samples[earlier].replayed_ns / std::max(base.samples[earlier].replayed_ns, 1.0);
      // Their times could differ only by noise.
      if (IsSameLaunch(base.samples[earlier], base.samples[index]) &&
          IsSameLaunch(next.samples[earlier], next.samples[index]))
        return true;
      const bool hides_an_edit = IsSameCall(base.samples[earlier], next.samples[earlier]) &&
                                 !IsSameCall(base.samples[index], next.samples[index]);
      return !hides_an_edit && StandsFor(base.samples[earlier], base.samples[index]) &&
             StandsFor(next.samples[earlier], next.samples[index]) &&
             AreAlike(base.samples[index].replayed_ns * change, next.samples[index].replayed_ns,
                      kAlikeInChange);
    });
    if (!into || is_wanted(base.samples[index])) {
      ++index;
      continue;
    }
    Merge(base, index, *into);
    Merge(next, index, *into);
  }
}

void Drop(UseRecord& use, size_t index) {
  Merge(use, index, Nearest(use, index, use.samples.size(), [](size_t) { return true; }).value());
}

}  // namespace clgate
