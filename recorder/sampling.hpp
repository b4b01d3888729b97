#pragma once

#include <bit>
#include <cstdint>

#include "protocol/hash.hpp"

// Which launches of a use are recorded, without knowing how many will come. It depends on their
// ordinals alone, so two builds of a program record the same ones.
//
// The first launch is always taken. The others are cut into at most `most` stretches of equal
// length, and one is taken from each. When the stretches run out, neighbours are joined, and a
// fixed coin decides whose sample stays. Taking the first of each would see only one half of a
// kernel that alternates.
namespace clgate::recorder {

// Whether the launch `ordinal` is a sample, at the time of the launch `latest`.
constexpr bool IsSample(uint64_t ordinal, uint64_t latest, uint64_t most) {
  if (ordinal == 0) return true;
  const auto joinings = static_cast<uint64_t>(std::bit_width((latest - 1) / most));
  uint64_t stretch = ordinal - 1;
  for (uint64_t joining = 1; joining <= joinings; ++joining, stretch /= 2) {
    if (stretch % 2 != Mix(Mix(joining) + stretch / 2) % 2) return false;
  }
  return true;
}

// Fewer for a launch with much data, which is dear to keep.
constexpr uint64_t MostSamples(uint64_t bytes) {
  if (bytes <= uint64_t{4} << 20U) return 8;
  if (bytes <= uint64_t{64} << 20U) return 4;
  return bytes <= uint64_t{256} << 20U ? 2 : 1;
}

// How many launches this one's time counts for; 0 if it is not timed. An event on every launch
// would slow a program of short kernels.
constexpr uint64_t TimingWeight(uint64_t ordinal) {
  constexpr uint64_t kAllTimed = 256;
  constexpr uint64_t kOneIn = 16;
  if (ordinal < kAllTimed) return 1;
  return Mix(ordinal) % kOneIn == 0 ? kOneIn : 0;
}

}  // namespace clgate::recorder
