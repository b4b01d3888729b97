#pragma once

#include <set>

#include "gate/statistics/course.hpp"
#include "gate/statistics/levels.hpp"
#include "gate/statistics/trend.hpp"

namespace clgate {

// Which changes of a series of logarithms are steps, and where each came. It judges the fitted
// course by the raw values, since taming moves those beside a step.
class StepPlaces {
 public:
  // `limit` is the threshold, as a logarithm.
  StepPlaces(std::span<const double> logs, const Levels& levels, double limit);

  const Course& course() const { return course_; }
  bool IsStep(const Transition& next) const {
    return next.length() == 1 && steps_.contains(next.from);
  }
  std::vector<Step> Steps(double least_size) const;

 private:
  double Loss(double error) const;
  double LevelWithout(const Transition& change, size_t index) const;
  std::vector<double> LossesAsStep(const Transition& change, size_t first, size_t last) const;
  std::vector<Transition> Sharpened(const Transition& ramp, double limit) const;
  bool PatchesACurve(const Transition& step, double limit) const;
  Step Locate(const Transition& step, size_t first, size_t last) const;

  std::span<const double> logs_;
  double noise_;
  Course course_;
  std::set<size_t> steps_;  // the last index before each
};

}  // namespace clgate
