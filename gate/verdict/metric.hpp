#pragma once

#include <string>
#include <string_view>

namespace clgate {

enum class Unit { kNanoseconds, kPerSecond, kNone };
enum class Direction { kLower, kHigher };

// A counter that can be judged.
struct Metric {
  std::string name;
  Unit unit = Unit::kNone;
  Direction better = Direction::kLower;
  bool is_from_device_timer = false;
  size_t least_samples = 1;  // on each side, for one round to tell anything

  // The one place that reads a unit and a direction from a counter's name.
  static Metric Named(const std::string& name);

  // NAME, NAME:higher or NAME:lower. Throws UsageError.
  static Metric Parse(std::string_view text);

  // A case's time: median_ns, or for a program that has no such counter, real_time.
  static Metric Default(bool has_median);

  // Turns log(new / base) into a slowdown, and back.
  double Sign() const { return better == Direction::kHigher ? -1 : 1; }

  bool operator==(const Metric&) const = default;
};

}  // namespace clgate
