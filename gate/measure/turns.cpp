#include "gate/measure/turns.hpp"

#include <algorithm>
#include <cmath>

#include "io/quantile.hpp"

namespace clgate {
namespace {

// The CPUs are crowded where this share of the launches took this much longer than with the CPUs to
// themselves.
constexpr double kCrowdedShare = 0.2;
constexpr double kCrowdedStretch = 1.5;
// CPU time is blind to lost parallelism. So some slice must have shown that there is any to lose,
// and a side that shows this much less than the other is charged for it.
constexpr double kTellingParallelism = 4.0 / 3;
// Further apart, pairs add more of the drift than they take away of the noise.
constexpr size_t kMostTurnsApart = 4;

}  // namespace

void TurnFigures::Add(double base, double next) {
  base_.push_back(std::log(base));
  ratios_.push_back(std::log(next / base));
}

double TurnFigures::MedianRatio() const {
  std::vector<double> pairs;
  for (size_t i = 0; i < base_.size(); ++i) {
    const size_t end = std::min(i + kMostTurnsApart + 1, base_.size());
    for (size_t j = i - std::min(i, kMostTurnsApart); j < end; ++j)
      pairs.push_back(ratios_[i] + (base_[i] - base_[j]));
  }
  return Median(pairs);
}

void Turns::Add(const worker::Reply& base, const worker::Reply& next) {
  for (const auto& [metric, figure] : base.figures) {
    const double own = next.Figure(metric).value_or(0);
    if (own > 0 && figure > 0 && std::isfinite(own + figure)) by_metric_[metric].Add(figure, own);
  }
  const std::array uses = {base.cpu_use, next.cpu_use};
  if (uses[0].busy_ns <= 0 || uses[1].busy_ns <= 0) return;
  by_cpu_time_.Add(uses[0].busy_ns, uses[1].busy_ns);
  for (const size_t side : {0U, 1U}) {
    const double time = (side == 0 ? base : next).Figure(counters::kMedian).value_or(0);
    cpu_.at(side).stretches.push_back(time / uses.at(side).busy_ns);
    cpu_.at(side).parallelism = std::max(cpu_.at(side).parallelism, uses.at(side).parallelism);
  }
}

bool Turns::is_by_cpu_time() const {
  double held_up = 0;
  for (const CpuRecord& side : cpu_) {
    for (const double stretch : side.stretches)
      held_up += stretch * side.parallelism > kCrowdedStretch ? 1 : 0;
  }
  return std::max(cpu_[0].parallelism, cpu_[1].parallelism) > kTellingParallelism &&
         held_up >= kCrowdedShare * 2 * static_cast<double>(by_cpu_time_.ratios().size());
}

std::span<const double> Turns::deciding() const {
  return (is_by_cpu_time() ? by_cpu_time_ : by_metric_.at(counters::kMedian)).ratios();
}

std::map<std::string, double> Turns::LogRatios() const {
  std::map<std::string, double> ratios;
  for (const auto& [metric, turns] : by_metric_) {
    if (!turns.ratios().empty()) ratios[metric] = turns.MedianRatio();
  }
  if (!is_by_cpu_time()) return ratios;

  const double loss = std::log(cpu_[0].parallelism / cpu_[1].parallelism);
  const double slowdown =
      by_cpu_time_.MedianRatio() + (std::abs(loss) > std::log(kTellingParallelism) ? loss : 0);
  ratios[counters::kMedian] = ratios[counters::kKernel] = slowdown;
  for (const char* rate : {counters::kBytesRate, counters::kItemsRate, counters::kFlopsRate}) {
    if (ratios.contains(rate)) ratios[rate] = -slowdown;
  }
  return ratios;
}

}  // namespace clgate
