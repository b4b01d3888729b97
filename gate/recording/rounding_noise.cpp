#include "gate/recording/rounding_noise.hpp"

#include <algorithm>
#include <cmath>

#include "io/quantile.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr size_t kSampledValues = 65536;
// The worst of a million errors, in code that rounds in another way, against the noise's quantile.
constexpr double kMargin = 8;
constexpr double kHighQuantile = 0.99;
// Of the large values. More than this comes from a step in the function, and is no rounding.
constexpr double kMostNoise = 1e-3;
// Rounding has grown in a value that is off by this many units in its last place.
constexpr double kStepsOfChaos = 1000;
// What is left where terms cancel is at most this many units in the last place of the largest
// value.
constexpr double kStepsOfRemainder = 16;

// Large enough to change how a long sum rounds, and so small that its square is below rounding.
double NudgeOf(const Scalar& scalar) {
  return scalar.bytes == 2 ? 0x1p-8 : scalar.bytes == 4 ? 0x1p-16 : 0x1p-28;
}

double High(std::vector<double> values) {
  return values.empty() ? 0 : Quantile(std::move(values), kHighQuantile);
}

// The magnitude and the error of each of a member's sampled values.
using Errors = std::vector<std::pair<double, double>>;

// A base's output on its plain inputs, and on the two nudged ones.
struct Outputs {
  std::string_view plain, up, down;
  const ValueLayout& layout;

  // Calls `take` with the magnitude and the error of up to `most` of a member's values.
  template <typename Take>
  void ForEachError(size_t member, size_t most, Take take) const {
    const Scalar& scalar = layout.ScalarOf(member);
    layout.ForEachValue(member, plain.size(), most, [&](size_t start) {
      const double value = NumberAt(plain, start, scalar);
      const double error =
          std::abs((NumberAt(up, start, scalar) - value) + (NumberAt(down, start, scalar) - value));
      if (std::isfinite(error)) take(std::abs(value), error);
    });
  }

  Errors SampledErrors(size_t member) const {
    Errors errors;
    ForEachError(member, kSampledValues,
                 [&](double magnitude, double error) { errors.emplace_back(magnitude, error); });
    return errors;
  }

  // Where large terms cancel in a few values, as in the transform of sparse data, those hold
  // nothing but rounding. This is the allowance for the largest such remainder.
  double AllowanceForRemainders(size_t member) const {
    double largest = 0, remainder = 0;
    ForEachError(member, SIZE_MAX, [&](double magnitude, double error) {
      if (error > 0) largest = std::max(largest, magnitude);
    });
    const double limit = kStepsOfRemainder * layout.ScalarOf(member).epsilon() * largest;
    ForEachError(member, SIZE_MAX, [&](double magnitude, double error) {
      if (error >= magnitude && error <= limit) remainder = std::max(remainder, error);
    });
    return std::min(kMargin * remainder, limit);
  }
};

double LargestIn(std::string_view plain, const ValueLayout& layout, size_t member) {
  double largest = 0;
  layout.ForEachValue(member, plain.size(), SIZE_MAX, [&](size_t start) {
    const double value = NumberAt(plain, start, layout.ScalarOf(member));
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  });
  return largest;
}

// The most that the noise of a member's usual values may excuse.
Allowance BoundOf(std::string_view plain, const ValueLayout& layout, size_t member,
                  double coarsest_step) {
  // The top tenth does not count, since a huge sentinel would excuse everything.
  const std::vector<double> magnitudes = layout.DistinctMagnitudes(member, plain, kSampledValues);
  const double share = std::max(
      kMostNoise, 2 * kMargin * std::max(layout.ScalarOf(member).epsilon(), coarsest_step));
  const double large = magnitudes.empty() ? 0 : magnitudes[(magnitudes.size() - 1) * 9 / 10];
  return {share, share * large};
}

// The large values show the relative noise, and the small ones what is left where terms cancel.
Allowance Fitted(Errors errors, Allowance most) {
  std::erase_if(errors, [](const auto& value) { return value.second == 0; });
  std::ranges::sort(errors);
  std::vector<double> absolute, relative;
  for (size_t i = 0; i < errors.size(); ++i) {
    const auto [magnitude, error] = errors[i];
    if (i < errors.size() / 2) absolute.push_back(error);
    if (i >= errors.size() * 3 / 4) relative.push_back(error / std::max(magnitude, error));
  }
  const auto within = [](double noise, double limit) {
    return noise <= limit ? std::min(kMargin * noise, limit) : 0;
  };
  return {within(High(relative), most.relative), within(High(absolute), most.absolute)};
}

}  // namespace

std::string Nudged(std::string_view data, const ValueLayout& layout, int sign) {
  std::string nudged(data);
  for (size_t member = 0; member < layout.members().size(); ++member) {
    const Scalar& scalar = layout.ScalarOf(member);
    if (!scalar.is_floating()) continue;
    layout.ForEachValue(member, data.size(), SIZE_MAX, [&](size_t start) {
      const double value = NumberAt(data, start, scalar);
      if (!std::isfinite(value) || std::abs(value) < scalar.least_normal()) return;
      auto* const place = reinterpret_cast<std::byte*>(&nudged[start]);
      const uint64_t random = Mix(start + 1);
      // A step away from 0, once it is rounded, can also be taken towards 0 exactly.
      scalar.Store(
          value * (1 + NudgeOf(scalar) * (0.5 + static_cast<double>(random >> 11U) * 0x1p-54)),
          place);
      const double step = scalar.Load(place) - value;
      scalar.Store(std::isfinite(step) ? value + (random % 2 == 0 ? sign : -sign) * step : value,
                   place);
    });
  }
  return nudged;
}

RoundingNoise NoiseIn(std::string_view plain, std::string_view up, std::string_view down,
                      const ValueLayout& layout, double coarsest_step) {
  const Outputs outputs{plain, up, down, layout};
  RoundingNoise noise(layout.members().size());
  for (size_t member = 0; member < noise.size(); ++member) {
    if (!layout.ScalarOf(member).is_floating()) continue;
    Allowance& own = noise[member];
    own = Fitted(outputs.SampledErrors(member), BoundOf(plain, layout, member, coarsest_step));
    own.absolute = std::max(own.absolute, outputs.AllowanceForRemainders(member));
  }
  return noise;
}

RoundingNoise ChaosIn(std::string_view plain, std::string_view up, std::string_view down,
                      const ValueLayout& layout) {
  RoundingNoise chaos(layout.members().size());
  for (size_t member = 0; member < chaos.size(); ++member) {
    const Scalar& scalar = layout.ScalarOf(member);
    if (!scalar.is_floating()) continue;
    const Errors errors = Outputs{plain, up, down, layout}.SampledErrors(member);
    const auto grown = std::ranges::count_if(errors, [&](const auto& value) {
      return value.second > kStepsOfChaos * scalar.epsilon() * value.first;
    });
    std::vector<double> sizes(errors.size());
    std::ranges::transform(errors, sizes.begin(), &Errors::value_type::second);
    if (2 * grown > std::ssize(errors)) chaos[member].absolute = kMargin * High(std::move(sizes));
  }
  return chaos;
}

RoundingNoise MostNoiseIn(std::string_view plain, const ValueLayout& layout, double coarsest_step) {
  RoundingNoise most(layout.members().size());
  for (size_t member = 0; member < most.size(); ++member) {
    const Scalar& scalar = layout.ScalarOf(member);
    if (!scalar.is_floating()) continue;
    most[member] = BoundOf(plain, layout, member, coarsest_step);
    most[member].absolute = std::max(most[member].absolute, kStepsOfRemainder * scalar.epsilon() *
                                                                LargestIn(plain, layout, member));
  }
  return most;
}

}  // namespace clgate
