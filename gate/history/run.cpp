#include "gate/history/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "protocol/case_name.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

Reading ReadingOf(const CaseResult& result, const Setup& setup) {
  Reading reading{.name = result.name};
  if (result.outcome == Outcome::kFailed) {
    reading.failure = result.message.empty() ? "failed" : result.message;
  }
  const Metric chosen = Metric::DefaultOf(result.metrics);
  const std::string& metric = chosen.name;
  reading.unit = chosen.UnitName();
  reading.higher_is_better = chosen.better == Direction::kHigher;
  const std::optional<double> value = result.Figure(metric);
  if (result.outcome != Outcome::kMeasured || !value) return reading;
  reading.value = value;
  std::vector<double> spread = result.Typicals(metric);
  if (spread.size() == 1) spread = result.metrics.at(metric).front().repetitions;
  if (spread.size() > 1) {
    reading.low = std::ranges::min(spread);
    reading.high = std::ranges::max(spread);
  }
  if (!result.fingerprint.empty()) {
    reading.work = HashText(fmt::format("{} {} {} {} {}", result.fingerprint, result.timed_by,
                                        setup.clock, setup.cache, setup.seed))
                       .substr(0, 8);
  }
  reading.kernels = result.kernels;
  reading.timed_by = result.timed_by;
  reading.has_transfers = result.has_transfers;
  const auto amount = [&](const char* rate) {
    return result.Figure(rate).value_or(0) * *value / 1e9;
  };
  reading.bytes = amount("bytes_per_second");
  reading.items = amount("items_per_second");
  reading.flops = amount("flops_per_second");
  return reading;
}

// By the C library, since fmt's text differs between its releases, and a run's id must not.
std::string HexadecimalText(double figure) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%a", figure);
  return text.data();
}

}  // namespace

std::string RunFacts::Label() const { return commit.empty() ? DateText(date) : commit; }

HistoryRun HistoryRun::Of(const Results& results, const std::optional<std::string>& machine) {
  const Setup& setup = results.setup();
  HistoryRun run{{.machine = machine.value_or(setup.MachineKey()),
                  .date = ParseDate(setup.date).value_or(Date()),
                  .commit = setup.commit,
                  .is_dirty = setup.is_dirty,
                  .device = setup.StableDevices(),
                  .driver = setup.DriverText(),
                  .driver_hash = setup.driver_hash}};
  if (run.machine.empty()) run.machine = kUnnamedMachine;
  // Figures from two clocks must not share a series.
  if (setup.clock == "host") run.machine += kHostClockSuffix;
  for (const auto& [name, value] : setup.environment)
    run.driver += fmt::format(" {}={}", name, value);
  std::string measurement = run.machine + '\n' + setup.date + setup.commit;
  for (const CaseResult& result : results.cases()) {
    // Noise decides which later launches of a recorded kernel are measured.
    if (setup.coverage && FirstLaunchOf(result.name) != result.name) continue;
    const Reading& reading = run.readings.emplace_back(ReadingOf(result, setup));
    measurement += '\n' + reading.name;
    for (const double figure : {reading.value.value_or(0), reading.low, reading.high})
      measurement += ' ' + HexadecimalText(figure);
  }
  run.id = HashText(measurement);
  return run;
}

bool DriversDiffer(const RunFacts& before, const RunFacts& after) {
  return Differ(before.driver, after.driver) || Differ(before.driver_hash, after.driver_hash);
}

}  // namespace clgate
