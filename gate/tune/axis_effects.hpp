#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/tune/tuning.hpp"
#include "protocol/case_name.hpp"

// What a size's race says of each axis. A value is as good as the fastest configuration that has
// it, so a value that is slow only beside a bad choice on another axis is not blamed.
namespace clgate {

struct AxisValue {
  std::string value;
  double change = 0;  // its fastest configuration's time over the size's fastest, less 1
};

struct AxisEffect {
  std::string axis;
  std::vector<AxisValue> values;  // two or more, in ascending order

  const AxisValue& Best() const;
  const AxisValue& Worst() const;
  // The worst value's time over the best one's, less 1.
  double Effect() const;
};

// The axes that differ between the timed configurations. The one that matters most is first.
std::vector<AxisEffect> AxisEffectsOf(const TunedSize& size);

// The two axes that matter most, against each other.
struct AxisMap {
  AxisEffect rows, columns;
  // By row and column, as AxisValue::change. None where no such configuration was timed.
  std::vector<std::vector<std::optional<double>>> changes = {};
};

// None with fewer than two axes.
std::optional<AxisMap> AxisMapOf(const TunedSize& size);

// The winner's settings that tell it from the size's other configurations. Empty with no winner.
std::vector<Setting> WinningSettings(const TunedSize& size);

}  // namespace clgate
