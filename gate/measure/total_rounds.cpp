#include "gate/measure/total_rounds.hpp"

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

bool TotalRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  if (summands_.empty()) return source_->MeasureRound(std::move(cases), receive);
  std::map<std::string, const Pairing*> open;
  for (const Pairing* pairing : cases) open[pairing->name] = pairing;
  const bool sums = open.contains(kDeviceTime);
  std::vector<const Pairing*> measured;
  for (const Summand& launch : summands_) {
    if (sums || open.contains(launch.pairing.name)) measured.push_back(&launch.pairing);
  }
  std::map<const Pairing*, CaseRound> rounds;
  const bool has_time_left =
      source_->MeasureRound(measured, [&](const Pairing& pairing, CaseRound round) {
        if (open.contains(pairing.name)) receive(*open[pairing.name], round);
        rounds[&pairing] = std::move(round);
      });
  if (sums && rounds.size() == summands_.size()) receive(*open[kDeviceTime], Sum(rounds));
  return has_time_left;
}

CaseRound TotalRounds::Sum(const std::map<const Pairing*, CaseRound>& rounds) const {
  Observation base{{.checked = true}};
  Observation next = base;
  bool is_cut_short = false;
  bool is_by_cpu_time = false;
  double unrun_base_ns = 0, unrun_new_ns = 0;
  for (const auto& [pairing, base_weight, new_weight, recorded_ns] : summands_) {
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
