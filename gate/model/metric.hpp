#pragma once

#include <string>
#include <string_view>

#include "protocol/counters.hpp"

namespace clgate {

enum class Unit { kNanoseconds, kPerSecond, kBytes, kNone };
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

  // Of a case with these figures, by name: a figure of a whole program, or else its time. That is
  // median_ns, or for a program that has no such counter, real_time.
  template <typename Figures>
  static Metric DefaultOf(const Figures& figures) {
    for (const char* counter :
         {counters::kTotalBytes, counters::kTotalCount, counters::kProgram, counters::kPrintedLower,
          counters::kPrintedHigher, counters::kMedian}) {
      if (figures.contains(counter)) return Named(counter);
    }
    return Named(figures.empty() ? counters::kMedian : counters::kMean);
  }

  bool is_count() const { return name == counters::kTotalBytes || name == counters::kTotalCount; }

  bool is_printed() const {
    return name == counters::kPrintedLower || name == counters::kPrintedHigher;
  }
  // Whether timed runs of a recorded program measure it.
  bool is_of_runs() const { return is_printed() || name == counters::kProgram; }
  // Its case has no other, so --metric does not replace it.
  bool is_of_program() const { return is_count() || is_of_runs(); }

  // "ns", "B" or "", as the history and the report spell it.
  const char* UnitName() const;

  // Turns log(new / base) into a slowdown, and back.
  double Sign() const { return better == Direction::kHigher ? -1 : 1; }

  bool operator==(const Metric&) const = default;
};

}  // namespace clgate
