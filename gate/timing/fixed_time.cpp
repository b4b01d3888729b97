#include "gate/timing/fixed_time.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgate {

namespace {

double LogRatio(const Amounts& base, const Amounts& next, size_t kind) {
  return std::log(static_cast<double>(next.at(kind) + 1) / static_cast<double>(base.at(kind) + 1));
}

}  // namespace

bool MayRunForFixedTime(const TimedRun& base, const TimedRun& next) {
  const double slowdown = std::log(next.work_ns / base.work_ns);
  return std::ranges::any_of(
      std::array{recorder::kWorkItems, recorder::kTransferred}, [&](size_t kind) {
        return std::abs(LogRatio(base.amounts, next.amounts, kind)) > 2 * std::abs(slowdown);
      });
}

ClockedAmounts FindClockedAmounts(const Suite& program, const TimedRun& usual) {
  constexpr double kLeastLoss = 0.1;
  constexpr int kPauses = 4;
  const TimedRun paused =
      RunTimed(program, Seconds(std::max(usual.work_ns / 1e9 / (2 * kPauses), 1e-3)));
  ClockedAmounts clocked;
  for (size_t kind = 0; kind < clocked.size(); ++kind)
    clocked[kind] = LogRatio(usual.amounts, paused.amounts, kind) < -kLeastLoss;
  return clocked;
}

WorkRatio CompareWork(const Amounts& base, const Amounts& next, ClockedAmounts clocked) {
  constexpr double kAgreement = 0.02;
  std::vector<double> ratios;
  for (size_t kind = 0; kind < clocked.size(); ++kind) {
    if (clocked[kind]) ratios.push_back(LogRatio(base, next, kind));
  }
  if (ratios.empty()) return {};
  std::ranges::sort(ratios);
  // An edit may change an amount by itself, as by adding waits. So the least counts, if another
  // agrees.
  if (ratios.size() == 1 || ratios[1] - ratios[0] < kAgreement) return {ratios[0]};
  return {std::midpoint(ratios.front(), ratios.back()), (ratios.back() - ratios.front()) / 2};
}

}  // namespace clgate
