#pragma once

#include "gate/recording/value_layout.hpp"

// How far rounding alone moves a computation's results on its own data. The base runs twice more,
// with each floating-point input nudged up by a little, and down by as much. Exact arithmetic would
// leave the first result midway between those two, so its distance from there is rounding.
namespace clgate {

// What the floats of one member may be off by.
struct Allowance {
  double relative = 0, absolute = 0;
};
using RoundingNoise = std::vector<Allowance>;  // by member; none is none

// Calls with the same data and the other `sign`, of 1 and -1, move each float the other way.
std::string Nudged(std::string_view data, const ValueLayout& layout, int sign);

// From the results on the plain inputs, and on the two nudged ones. `coarsest_step` is the largest
// epsilon of the types in which the result was stored on its way.
RoundingNoise NoiseIn(std::string_view plain, std::string_view up, std::string_view down,
                      const ValueLayout& layout, double coarsest_step = 0);

// The same without any bound, for the members whose rounding has grown in most of their values, as
// it does in a chaotic system. A step in the function moves only a few. The others get none.
RoundingNoise ChaosIn(std::string_view plain, std::string_view up, std::string_view down,
                      const ValueLayout& layout);

// NoiseIn gives no more than this for that result, so a larger error needs no measuring.
RoundingNoise MostNoiseIn(std::string_view plain, const ValueLayout& layout,
                          double coarsest_step = 0);

}  // namespace clgate
