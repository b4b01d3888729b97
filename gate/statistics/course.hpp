#pragma once

#include <span>
#include <vector>

namespace clgate {

// A change of level, spread evenly over the values after `from`, up to and including `to`.
struct Transition {
  size_t from = 0;
  size_t to = 0;
  double size = 0;

  size_t length() const { return to - from; }
  // How much of it has happened at this index, from 0 to 1.
  double ShareAt(size_t index) const;
};

// A series as one level, and the steps and ramps that add to it. A step may lie on a ramp.
struct Course {
  double start = 0;
  std::vector<Transition> transitions = {};  // by their ends

  double At(size_t index) const;
};

// The course with the least squared error, where a step costs `step_cost` of that, and a ramp a
// little more. `values` are in units of their noise. `bounds` are those of a staircase that fits
// them: the start of each stair, and then their size.
Course FitCourse(std::span<const double> values, std::span<const size_t> bounds, double step_cost);

}  // namespace clgate
