#include "gate/measure/buffer_names.hpp"

#include "gate/model/matching.hpp"

namespace clgate {

worker::BaseNames MatchBuffers(const std::vector<worker::BufferFacts>& base,
                               const std::vector<worker::BufferFacts>& next) {
  using Buffer = const worker::BufferFacts&;
  const std::vector<std::optional<size_t>> places = Match(
      base, next, [](Buffer a, Buffer b) { return a.shape == b.shape && a.name == b.name; },
      [](Buffer a, Buffer b) { return a.shape == b.shape && a.is_checked == b.is_checked; },
      [](Buffer a, Buffer b) { return a.shape == b.shape; });
  worker::BaseNames names;
  for (size_t i = 0; i < next.size(); ++i) {
    const std::optional<size_t> place = places[i];
    if (place && base[*place].name != next[i].name) names[next[i].name] = base[*place].name;
  }
  return names;
}

}  // namespace clgate
