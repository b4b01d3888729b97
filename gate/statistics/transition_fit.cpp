#include "gate/statistics/transition_fit.hpp"

#include <cmath>
#include <numeric>

namespace clgate {
namespace {

// A transition with less than this of its own is a sum of others.
constexpr double kLeastOwnSquare = 1e-3;

double Product(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

// Returns how much of `unit` the vector held.
double RemovePartAlong(std::span<const double> unit, std::vector<double>& vector) {
  const double weight = Product(unit, vector);
  for (size_t i = 0; i < vector.size(); ++i) vector[i] -= weight * unit[i];
  return weight;
}

}  // namespace

TransitionFit::Sums::Sums(std::span<const double> vector)
    : sums_(vector.size() + 1), moments_(vector.size() + 1) {
  for (size_t i = 0; i < vector.size(); ++i) {
    sums_[i + 1] = sums_[i] + vector[i];
    moments_[i + 1] = moments_[i] + vector[i] * static_cast<double>(i);
  }
}

double TransitionFit::Sums::Times(const Transition& next) const {
  const auto [from, to, size] = next;
  const double rising =
      moments_[to] - moments_[from] - static_cast<double>(from) * (sums_[to] - sums_[from]);
  return rising / static_cast<double>(next.length()) + sums_.back() - sums_[to];
}

// By Gram and Schmidt's method.
TransitionFit::TransitionFit(std::span<const double> values,
                             const std::vector<Transition>& transitions)
    : count_(values.size()) {
  std::vector<std::vector<double>> units = {
      std::vector<double>(count_, 1 / std::sqrt(static_cast<double>(count_)))};
  for (const Transition& next : transitions) {
    std::vector<double> own(count_);
    for (size_t i = next.from; i < count_; ++i) own[i] = next.ShareAt(i);
    for (const std::vector<double>& unit : units) RemovePartAlong(unit, own);
    const double square = Product(own, own);
    if (square < kLeastOwnSquare) continue;
    const double scale = 1 / std::sqrt(square);
    for (double& value : own) value *= scale;
    units.push_back(std::move(own));
    transitions_.push_back(next);
  }
  std::vector<double> residual(values.begin(), values.end());
  for (const std::vector<double>& unit : units) {
    weights_.push_back(RemovePartAlong(unit, residual));
    basis_.emplace_back(unit);
  }
  residual_ = Sums(residual);
  error_ = Product(residual, residual);
}

double TransitionFit::GainOf(const Transition& next) const {
  const auto length = static_cast<double>(next.length());
  double own_square =
      static_cast<double>(count_ - next.to) + (length - 1) * (2 * length - 1) / (6 * length);
  for (const Sums& unit : basis_) own_square -= std::pow(unit.Times(next), 2);
  return own_square < kLeastOwnSquare ? 0 : std::pow(residual_.Times(next), 2) / own_square;
}

Course TransitionFit::Fitted() const {
  Course course{0, transitions_};
  std::vector<double> left = weights_;
  for (size_t i = transitions_.size(); i > 0; --i) {
    Transition& next = course.transitions[i - 1];
    next.size = left[i] / basis_[i].Times(next);
    for (size_t j = 0; j < i; ++j) left[j] -= next.size * basis_[j].Times(next);
  }
  course.start = left[0] / std::sqrt(static_cast<double>(count_));
  return course;
}

}  // namespace clgate
