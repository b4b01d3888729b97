#include "gate/live/total_rounds.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// Only the times of launches add up.
void Add(const std::string& name, const std::optional<Observation>& part, double weight,
         Observation& sum) {
  if (!part || weight == 0) return;
  if (!part->is_measured()) {
    sum.outcome = Outcome::kFailed;
    sum.message = "it cannot be summed without " + name;
  }
  for (const auto& [metric, figure] : part->figures) {
    if (Metric::Named(metric).unit == Unit::kNanoseconds && metric != counters::kBuild)
      sum.figures[metric] += weight * figure;
  }
}

}  // namespace

TotalRounds::TotalRounds(RoundSource& source, std::vector<Launch> launches, bool are_aligned)
    : source_(&source), launches_(std::move(launches)), are_aligned_(are_aligned) {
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
  bool is_by_cpu_time = false;
  double unrun_base_ns = 0, unrun_new_ns = 0;
  for (const auto& [pairing, base_weight, new_weight, recorded_ns] : launches_) {
    if (!pairing.is_summed) continue;
    CaseRound round = rounds.at(&pairing);
    if (pairing.is_identical && !round.next) {
      unrun_base_ns += base_weight * recorded_ns;
      unrun_new_ns += new_weight * recorded_ns;
    }
    // The ratio of its turns is a better guess than that of its two figures.
    for (const auto& [metric, log_ratio] : round.log_ratios) {
      if (round.base && round.next)
        round.next->figures[metric] = round.base->Figure(metric).value_or(0) * std::exp(log_ratio);
    }
    Add(pairing.name, round.base, base_weight, base);
    Add(pairing.name, round.next, new_weight, next);
    is_cut_short |= round.is_cut_short;
    is_by_cpu_time |= round.is_by_cpu_time;
  }
  for (const auto& [sum, unrun_ns] : {std::pair{&base, unrun_base_ns}, {&next, unrun_new_ns}}) {
    if (unrun_ns > 0) sum->figures.try_emplace(counters::kMedian, 0);
    for (auto& [metric, figure] : sum->figures) figure += unrun_ns;
  }
  return {base, next, {}, is_cut_short, is_by_cpu_time};
}

}  // namespace clgate
