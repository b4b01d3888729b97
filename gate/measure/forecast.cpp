#include "gate/measure/forecast.hpp"

#include <algorithm>
#include <numeric>

#include "gate/statistics/sign_test.hpp"
#include "io/quantile.hpp"

namespace clgate {
namespace {

// A machine may calm down, and the turns then end sooner.
constexpr double kLeastShare = 0.7;
// Most cases pass within this many rounds. A few noisy or slower ones take several times as many as
// a clear failure does.
constexpr double kRoundsOfAll = 10;
constexpr size_t kLongCases = 10;
constexpr double kLongCasesFactor = 4;

}  // namespace

void Forecast::NoteCase(const Pairing& pairing, Seconds whole, Seconds recurring) {
  Cost& cost = costs_[&pairing];
  cost = {whole, recurring, cost.rounds + 1};
}

Seconds Forecast::LeastFor(std::span<const Pairing* const> cases) const {
  std::vector<double> known;
  for (const auto& [pairing, cost] : costs_) known.push_back(cost.recurring.count());
  const Cost usual{.recurring = Seconds(known.empty() ? 0 : Median(known))};
  Seconds least{0};
  size_t most_rounds = 0;
  for (const Pairing* pairing : cases) {
    const Cost& cost = costs_.contains(pairing) ? costs_.at(pairing) : usual;
    const size_t rounds = kFewestRoundsToPass - std::min(cost.rounds, kFewestRoundsToPass);
    // A case that has passed may be open still, and then nothing is hopeless.
    if (rounds == 0) return Seconds::zero();
    least += cost.recurring * rounds;
    most_rounds = std::max(most_rounds, rounds);
  }
  return kLeastShare * (least + start_ * most_rounds);
}

std::vector<double> Forecast::WholeSeconds(std::span<const Pairing* const> cases) const {
  Seconds mean{0};
  for (const auto& [pairing, cost] : costs_) mean += cost.whole / costs_.size();
  std::vector<double> seconds;
  for (const Pairing* pairing : cases)
    seconds.push_back((costs_.contains(pairing) ? costs_.at(pairing).whole : mean).count());
  return seconds;
}

std::optional<Seconds> Forecast::RoundOf(std::span<const Pairing* const> cases) const {
  if (costs_.empty()) return std::nullopt;
  const std::vector<double> seconds = WholeSeconds(cases);
  return start_ + Seconds(std::reduce(seconds.begin(), seconds.end()));
}

std::optional<Seconds> Forecast::EnoughFor(std::span<const Pairing* const> cases,
                                           size_t rounds_to_fail) const {
  const std::optional<Seconds> round = RoundOf(cases);
  if (!round) return std::nullopt;
  std::vector<double> dearest = WholeSeconds(cases);
  std::ranges::sort(dearest, std::greater());
  while (dearest.size() > kLongCases) dearest.pop_back();
  const Seconds long_round = start_ + Seconds(std::reduce(dearest.begin(), dearest.end()));
  return kRoundsOfAll * *round + kLongCasesFactor * (rounds_to_fail * long_round);
}

}  // namespace clgate
