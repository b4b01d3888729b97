#pragma once

#include <array>
#include <span>

#include "protocol/counters.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// One figure of each side, turn by turn.
class TurnFigures {
 public:
  void Add(double base, double next);

  // log(new / base) of each turn.
  std::span<const double> ratios() const { return ratios_; }

  // The median of log(new / base), over all pairs of slices that are at most a few turns apart.
  // Those share the machine's drift, and tell more than the turns' own pairs do.
  double MedianRatio() const;

 private:
  std::vector<double> base_, ratios_;  // as logarithms
};

// The turns of one case in one round.
class Turns {
 public:
  // The two sides' replies to a slice.
  void Add(const worker::Reply& base, const worker::Reply& next);

  // Whether other programs kept the kernels waiting for a CPU. The kernels' CPU time then
  // stands in for their time.
  bool is_by_cpu_time() const;

  // log(new / base) of each turn, on the time that is judged.
  std::span<const double> deciding() const;

  // By metric, the round's estimate of that.
  std::map<std::string, double> LogRatios() const;

 private:
  struct CpuRecord {
    std::vector<double> stretches;  // of each slice: its time over its CPU time
    double parallelism = 0;         // the most that any slice has shown
  };

  std::map<std::string, TurnFigures> by_metric_ = {{counters::kMedian, {}}};
  TurnFigures by_cpu_time_;
  std::array<CpuRecord, 2> cpu_;
};

}  // namespace clgate
