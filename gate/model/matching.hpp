#pragma once

#include <optional>
#include <vector>

namespace clgate {

// For each of `next`, the place of the one of `base` that goes with it. Each test in turn pairs, in
// their order, those that the earlier tests have left.
template <typename Item, typename... Test>
std::vector<std::optional<size_t>> Match(const std::vector<Item>& base,
                                         const std::vector<Item>& next, Test... tests) {
  std::vector<std::optional<size_t>> places(next.size());
  std::vector<bool> is_taken(base.size());
  const auto pair_by = [&](auto go_together) {
    for (size_t n = 0; n < next.size(); ++n) {
      for (size_t b = 0; b < base.size() && !places[n]; ++b) {
        if (is_taken[b] || !go_together(base[b], next[n])) continue;
        is_taken[b] = true;
        places[n] = b;
      }
    }
  };
  (pair_by(tests), ...);
  return places;
}

}  // namespace clgate
