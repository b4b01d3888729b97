#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace clgate {

// A level counts once it has lasted this long.
inline constexpr size_t kShortestStretch = 3;

// A series of logarithms, cut into stretches that each have a level of their own. It takes time in
// proportion to n log n.
class Levels {
 public:
  explicit Levels(std::span<const double> values);

  // Where each stretch starts, and then the series' size.
  const std::vector<size_t>& bounds() const { return bounds_; }
  double noise() const { return noise_; }
  // The values in units of the noise, with outliers tamed.
  const std::vector<double>& tamed() const { return tamed_; }
  // The squared error of those that a cut must save.
  double least_gain() const { return least_gain_; }

 private:
  double Gain(size_t first, size_t cut, size_t end) const;
  void ProposeCuts();
  void DropWeakCuts();

  double noise_ = 0;
  double least_gain_ = 0;
  std::vector<double> tamed_;
  std::vector<double> sums_ = {0};  // of those before each index
  std::vector<size_t> bounds_;
};

}  // namespace clgate
