#pragma once

#include <vector>

namespace clgate {

// Interpolates between neighbours, as NumPy does by default. `values` must not be empty.
double Quantile(std::vector<double> values, double share);

double Median(std::vector<double> values);

}  // namespace clgate
