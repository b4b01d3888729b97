#pragma once

#include "gate/statistics/course.hpp"

namespace clgate {

// The least-squares sizes of transitions whose places are given.
class TransitionFit {
 public:
  TransitionFit(std::span<const double> values, const std::vector<Transition>& transitions);

  double error() const { return error_; }
  // The squared error that one more would save. It takes no pass over the values.
  double GainOf(const Transition& next) const;
  bool IsRise(const Transition& next) const { return residual_.Times(next) > 0; }
  Course Fitted() const;

 private:
  // A vector's running sums, which give its product with any transition.
  class Sums {
   public:
    explicit Sums(std::span<const double> vector);
    double Times(const Transition& next) const;

   private:
    std::vector<double> sums_;     // before each index
    std::vector<double> moments_;  // the same, each times its index
  };

  size_t count_;
  std::vector<Transition> transitions_;
  std::vector<Sums> basis_;      // orthonormal: of the constant, and then of each transition
  std::vector<double> weights_;  // of each of those in the values
  Sums residual_ = Sums({});
  double error_ = 0;
};

}  // namespace clgate
