#include "gate/statistics/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "io/quantile.hpp"

namespace clgate {
namespace {

constexpr double kLeastNoise = 1e-4;

// From the gaps between neighbours, which a step hardly affects. The upper quartile sees a coarse
// timer, under which most gaps are 0; but in a short series one outlier would reach it.
double NoiseOf(std::span<const double> values) {
  std::vector<double> gaps;
  for (size_t i = 1; i < values.size(); ++i) gaps.push_back(std::abs(values[i] - values[i - 1]));
  if (gaps.empty()) return kLeastNoise;
  const double deviation = gaps.size() < 16 ? Median(gaps) / 0.6745 : Quantile(gaps, 0.75) / 1.1503;
  return std::max(deviation / std::numbers::sqrt2, kLeastNoise);
}

// A median follows a step at once and ignores up to three outliers. Near an end it is of five
// values, so that a new level shows after three runs.
double LocalMedian(std::span<const double> values, size_t index) {
  const size_t reach = index < 3 || index + 3 >= values.size() ? 2 : 3;
  const size_t length = std::min(2 * reach + 1, values.size());
  const auto window =
      values.subspan(std::min(index - std::min(index, reach), values.size() - length), length);
  return Median({window.begin(), window.end()});
}

}  // namespace

Levels::Levels(std::span<const double> values)
    : noise_(NoiseOf(values)), bounds_{0, values.size()} {
  for (size_t i = 0; i < values.size(); ++i) {
    const double usual = LocalMedian(values, i);
    tamed_.push_back(std::clamp(values[i], usual - 2 * noise_, usual + 2 * noise_) / noise_);
    sums_.push_back(sums_.back() + tamed_.back());
  }
  if (values.size() < 2 * kShortestStretch) return;
  // The best of n chance cuts gains about 2 ln n. The margin is set on seeded flat series, and is
  // wider for short ones, whose noise is known less well.
  const auto count = static_cast<double>(values.size());
  least_gain_ = (2 * std::log(count) + 14) * (1 + 300 / (count * count) + 10 / count);
  ProposeCuts();
  DropWeakCuts();
}

double Levels::Gain(size_t first, size_t cut, size_t end) const {
  const double jump = (sums_[end] - sums_[cut]) / static_cast<double>(end - cut) -
                      (sums_[cut] - sums_[first]) / static_cast<double>(cut - first);
  return jump * jump * static_cast<double>((cut - first) * (end - cut)) /
         static_cast<double>(end - first);
}

// Seeded binary segmentation: the best cut of overlapping windows of every scale, strongest first.
// Cutting only the whole series would miss a slowdown that was later undone.
void Levels::ProposeCuts() {
  struct Proposal {
    double gain;
    size_t first, cut, end;
  };
  const size_t size = bounds_.back();
  std::vector<Proposal> proposals;
  for (size_t length = size; length >= 2 * kShortestStretch; length = length * 3 / 4) {
    for (size_t start = 0; start + length < size + length / 3; start += length / 3) {
      const size_t first = std::min(start, size - length);
      Proposal best{0, first, first, first + length};
      for (size_t cut = first + kShortestStretch; cut + kShortestStretch <= best.end; ++cut) {
        const double gain = Gain(first, cut, best.end);
        if (gain > best.gain) best = {gain, first, cut, best.end};
      }
      if (best.gain > least_gain_) proposals.push_back(best);
    }
  }
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::gain);
  std::set<size_t> cuts = {0, size};
  for (const Proposal& proposal : proposals) {
    if (*cuts.upper_bound(proposal.first) >= proposal.end) cuts.insert(proposal.cut);
  }
  bounds_.assign(cuts.begin(), cuts.end());
}

// A cut that was a run or two off leaves a sliver beside it, which the next window cuts too.
void Levels::DropWeakCuts() {
  std::vector<size_t> kept;
  for (const size_t bound : bounds_) {
    while (kept.size() >= 2 && Gain(kept[kept.size() - 2], kept.back(), bound) < least_gain_) {
      kept.pop_back();
    }
    kept.push_back(bound);
  }
  bounds_ = std::move(kept);
}

}  // namespace clgate
