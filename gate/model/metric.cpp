#include "gate/model/metric.hpp"

#include "io/error.hpp"

namespace clgate {

Metric Metric::Named(const std::string& name) {
  Metric metric{name};
  if (name.ends_with("_ns") || name == counters::kMean || name == "cpu_time")
    metric.unit = Unit::kNanoseconds;
  if (name.ends_with("_per_second")) metric.unit = Unit::kPerSecond;
  if (metric.unit == Unit::kPerSecond || name.ends_with("speedup") ||
      name == counters::kPrintedHigher)
    metric.better = Direction::kHigher;
  metric.is_from_device_timer = metric.unit != Unit::kNone && name != counters::kWall &&
                                name != "cpu_time" && name != counters::kBuild &&
                                name != counters::kProgram;
  if (name == counters::kTotalBytes) metric.unit = Unit::kBytes;
  // Most rounds of fewer would see no tail at all, and so would agree that there is none.
  if (name == counters::kP90) metric.least_samples = 100;
  return metric;
}

Metric Metric::Parse(std::string_view text) {
  const bool has_direction = text.ends_with(":higher") || text.ends_with(":lower");
  Metric metric = Named(std::string(has_direction ? text.substr(0, text.rfind(':')) : text));
  if (metric.name.empty()) throw UsageError("--metric needs the name of a counter");
  if (has_direction)
    metric.better = text.ends_with(":higher") ? Direction::kHigher : Direction::kLower;
  return metric;
}

const char* Metric::UnitName() const {
  if (unit == Unit::kNanoseconds) return "ns";
  return unit == Unit::kBytes ? "B" : "";
}

}  // namespace clgate
