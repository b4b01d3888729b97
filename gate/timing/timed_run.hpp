#pragma once

#include <array>
#include <map>

#include "gate/recording/program_run.hpp"
#include "protocol/case_facts.hpp"

namespace clgate {

using Amounts = std::array<uint64_t, recorder::kKindsOfAmount>;

// One run of a program at its own speed.
struct TimedRun {
  double wall_ns = 0;
  // From the first command to the end of the last, less builds. Processes that work at once count
  // once.
  double work_ns = 0;

  Amounts amounts = {};
  uint64_t builds = 0;
  std::map<std::string, double> printed = {};  // by case, the figures that its output has
};

// `program` has `record` set. Throws Error when it fails.
TimedRun RunTimed(const Suite& program, std::optional<Seconds> pause = {});

// The cases that timed runs measure, each with its metrics.
std::map<std::string, std::vector<Metric>> TimedCasesOf(const Suite& program);

// What a run shows of one of those. It fails for a figure that is absent, or is no number.
Observation ObservationOf(const TimedRun& run, const std::string& name,
                          const std::vector<Metric>& metrics);

}  // namespace clgate
