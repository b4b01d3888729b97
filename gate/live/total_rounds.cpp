#include "gate/live/total_rounds.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// Only times add up.
void Add(const std::string& name, const std::optional<Observation>& part, double weight,
         Observation& sum) {
  if (!part || weight == 0) return;
  if (!part->is_measured()) {
    sum.outcome = Outcome::kFailed;
    sum.message = "it cannot be summed without " + name;
  }
  for (const auto& [metric, figure] : part->figures) {
    if (Metric::Named(metric).unit == Unit::kNanoseconds) sum.figures[metric] += weight * figure;
  }
}

}  // namespace

TotalRounds::TotalRounds(std::unique_ptr<RoundSource> source, std::vector<Launch> launches,
                         bool are_aligned)
    : source_(std::move(source)), launches_(std::move(launches)), are_aligned_(are_aligned) {
  for (Launch& launch : launches_) {
    launch.pairing.is_summed = !launch.pairing.policy.is_ignored;
    // The new side's files hold the base's outputs already, so the workers need not swap them.
    launch.pairing.policy.may_be_changed |= are_aligned;
  }
}

bool TotalRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  std::map<std::string, const Pairing*> open;
  for (const Pairing* pairing : cases) open[pairing->name] = pairing;
  const bool sums = open.contains(kDeviceTime);
  std::vector<const Pairing*> measured;
  for (const Launch& launch : launches_) {
    if (sums || open.contains(launch.pairing.name)) measured.push_back(&launch.pairing);
  }
  std::map<const Pairing*, CaseRound> rounds;
  const bool has_time_left =
      source_->MeasureRound(measured, [&](const Pairing& pairing, CaseRound round) {
        if (are_aligned_ && round.next) round.next->fingerprint.clear();
        if (open.contains(pairing.name)) receive(*open[pairing.name], round);
        rounds[&pairing] = std::move(round);
      });
  if (sums && rounds.size() == launches_.size()) receive(*open[kDeviceTime], Sum(rounds));
  return has_time_left;
}

CaseRound TotalRounds::Sum(const std::map<const Pairing*, CaseRound>& rounds) const {
  Observation base{{.checked = true}};
  Observation next = base;
  bool is_cut_short = false;
  for (const auto& [pairing, base_weight, new_weight] : launches_) {
    if (!pairing.is_summed) continue;
    CaseRound round = rounds.at(&pairing);
    // The ratio of its turns is a better guess than that of its two figures.
    for (const auto& [metric, log_ratio] : round.log_ratios) {
      if (round.base && round.next)
        round.next->figures[metric] = round.base->Figure(metric).value_or(0) * std::exp(log_ratio);
    }
    Add(pairing.name, round.base, base_weight, base);
    Add(pairing.name, round.next, new_weight, next);
    is_cut_short |= round.is_cut_short;
  }
  return {base, next, {}, is_cut_short};
}

}  // namespace clgate
