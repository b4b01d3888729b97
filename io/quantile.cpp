#include "io/quantile.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clgate {

double Quantile(std::vector<double> values, double share) {
  if (values.empty()) throw std::logic_error("a quantile of no values");
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return std::lerp(*below, above, position - std::floor(position));
}

double Median(std::vector<double> values) { return Quantile(std::move(values), 0.5); }

}  // namespace clgate
