#pragma once

#include <bit>
#include <cstdint>

namespace clgate {

// The 48-bit generator of java.util.Random: the host's reference for seed_search.
class JavaRandom {
 public:
  explicit JavaRandom(uint64_t seed) : state_((seed ^ kMultiplier) & kMask) {}

  // `bound` is from 1 to 2^31 - 1.
  uint32_t NextInt(uint32_t bound) {
    if (std::has_single_bit(bound)) return static_cast<uint32_t>(uint64_t{Next(31)} * bound >> 31U);
    for (;;) {
      const uint32_t bits = Next(31);
      const uint32_t value = bits % bound;
      const bool block_is_complete = bits - value + bound <= uint32_t{1} << 31U;
      if (block_is_complete) return value;
    }
  }

  int64_t NextLong() {
    const auto high = static_cast<int64_t>(uint64_t{Next(32)} << 32U);
    return high + static_cast<int32_t>(Next(32));
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5DEECE66D;
  static constexpr uint64_t kMask = (uint64_t{1} << 48U) - 1;

  uint32_t Next(unsigned bits) {
    state_ = (state_ * kMultiplier + 11) & kMask;
    return static_cast<uint32_t>(state_ >> (48 - bits));
  }

  uint64_t state_;
};

}  // namespace clgate
