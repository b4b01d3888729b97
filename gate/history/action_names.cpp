#include "gate/history/action_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/history/unit.hpp"

namespace clgate {

void SeriesNamer::Note(const std::vector<ActionBench>& run) {
  for (const ActionBench& bench : run) {
    std::vector<std::string>& units = units_[bench.name];
    const std::string unit = PlainUnit::Of(bench.unit).name;
    if (std::ranges::count(units, unit) == 0)
      units.insert(unit == "ns" ? units.begin() : units.end(), unit);
  }
}

void SeriesNamer::Rename(std::vector<ActionBench>& run, std::set<std::string>& warnings) const {
  std::set<std::string> names;
  for (const ActionBench& bench : run) names.insert(bench.name);
  std::map<std::string, size_t> seen;
  for (ActionBench& bench : run) {
    const std::vector<std::string>& units = units_.at(bench.name);
    if (const std::string unit = PlainUnit::Of(bench.unit).name; unit != units.front()) {
      warnings.insert(fmt::format(
          "'{}' has units that do not convert, so its figures in '{}' are a series of their own",
          bench.name, unit));
      bench.name += fmt::format(" ({})", unit);
    }
    // Google Benchmark's repetitions come with their mean, and are one series.
    const size_t ordinal = ++seen[bench.name];
    if (ordinal == 1 || names.contains(bench.name + "_mean")) continue;
    warnings.insert(
        fmt::format("a run has several benchmarks called '{0}'. They are told apart by their "
                    "order, as '{0} #2'",
                    bench.name));
    bench.name += fmt::format(" #{}", ordinal);
  }
}

}  // namespace clgate
