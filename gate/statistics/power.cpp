#include "gate/statistics/power.hpp"

#include <cmath>

#include "gate/statistics/sign_test.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr size_t kReplays = 400;
constexpr double kWantedShare = 0.9;
constexpr double kStep = 1.04;

}  // namespace

std::optional<double> SmallestCaughtSlowdown(std::span<const double> noise, Limits limits,
                                             size_t tests, size_t most_rounds) {
  uint64_t draws = 0;
  const auto is_caught = [&](double slowdown) {
    SignTest test(limits, tests);
    while (test.is_open() && test.slowdowns().size() < most_rounds) {
      // The two sides are alike, so each round could as well have had the other sign.
      const uint64_t draw = Mix(++draws);
      test.Add(slowdown + noise[(draw >> 1U) % noise.size()] * (draw % 2 == 0 ? 1 : -1));
    }
    return test.decision() == Decision::kSlower;
  };
  for (int step = 0; limits.floor * std::pow(kStep, step) < std::log(10); ++step) {
    const double slowdown = limits.floor * std::pow(kStep, step);
    double misses = 0;
    const double most_misses = (1 - kWantedShare) * kReplays;
    for (size_t i = 0; i < kReplays && misses <= most_misses; ++i)
      misses += is_caught(slowdown) ? 0 : 1;
    if (misses <= most_misses) return std::expm1(slowdown);
  }
  return std::nullopt;
}

}  // namespace clgate
