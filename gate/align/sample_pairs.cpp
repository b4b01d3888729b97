#include "gate/align/sample_pairs.hpp"

#include <algorithm>

#include "gate/align/counterpart.hpp"
#include "gate/model/matching.hpp"
#include "gate/recording/variation.hpp"

namespace clgate {

std::vector<std::optional<size_t>> PairSamples(UseRecord& base, const UseRecord& next,
                                               const DataComparer& data) {
  using Sample = const LaunchRecord&;
  const auto is_same_call = [&](Sample own, Sample old) {
    const Counterparts launches(old, own, data);
    // Where threads race, all values seem to vary, and only the buffers tell launches apart.
    return launches.HaveSameValues() &&
           (!base.is_unordered ||
            (launches.LostOutput().empty() &&
             std::ranges::equal(old.arguments, own.arguments, {}, &ArgumentRecord::memory,
                                &ArgumentRecord::memory)));
  };
  const auto agree = [&](Sample own, Sample old) {
    return std::ranges::any_of(old.memories, &MemoryRecord::is_written) &&
           Counterparts(old, own, data).HaveSameOutputs();
  };
  // An ordinal means the same launch only while nothing has been put in, taken out or reordered.
  const bool is_in_step = !base.is_unordered && IsLaunchedAsOften(base, next);
  std::vector<std::optional<size_t>> places = Match(
      next.samples, base.samples,
      [&](Sample own, Sample old) { return own.ordinal == old.ordinal && agree(own, old); },
      [&](Sample own, Sample old) { return is_same_call(own, old) && agree(own, old); },
      [&](Sample own, Sample old) {
        return own.ordinal == old.ordinal && (is_in_step || is_same_call(own, old));
      },
      [&](Sample own, Sample old) { return !is_in_step && is_same_call(own, old); });
  const auto paired =
      std::ranges::find_if(places, [](const auto& place) { return place.has_value(); });
  if (base.is_unordered && paired != places.end()) {
    LaunchRecord& other = base.samples[static_cast<size_t>(paired - places.begin())];
    std::swap(base.samples.front().ordinal, other.ordinal);
    std::iter_swap(base.samples.begin(), &other);
    std::iter_swap(places.begin(), paired);
  }
  places.front() = places.front().value_or(0);
  return places;
}

bool IsLaunchedAsOften(const UseRecord& base, const UseRecord& next) {
  return IsWithinChance(static_cast<double>(base.launches),
                        static_cast<double>(base.second_launches),
                        static_cast<double>(next.launches));
}

}  // namespace clgate
