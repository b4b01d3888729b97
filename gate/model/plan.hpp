#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "gate/model/policy.hpp"
#include "gate/model/verdict.hpp"
#include "protocol/case_facts.hpp"

// What a live gate will measure and judge. A plan is made of values, and is complete before the
// first round.
namespace clgate {

// The base, then the new side.
template <typename T>
using BothSides = std::array<T, 2>;

// A case as its suite lists it.
struct ListedCase {
  std::string name = {};
  std::string run_name = {};  // as the suite's own filter sees it
  size_t ordinal = 1;         // among the benchmarks that have this run name
};

// What two recordings show of a launch, a count or the result, before any round.
struct LaunchFinding {
  std::string reason = {};
  Status status = Status::kSkipped;  // the case can do no better
  bool is_identical = false;         // on both sides, so it needs no check
  std::optional<Problem> problem = {};
};

// One case on the two sides. Either side may lack it.
struct Pairing {
  std::string name;
  CasePolicy policy;
  std::optional<ListedCase> base = {}, next = {};

  // For a case that the new side lacks: a new one that may be the same under another name.
  CaseVerdict::Acceptance likely_rename = {};

  bool needs_rounds = false;  // although its two sides may look identical
  bool is_identical = false;  // by proof, so it needs no round

  // The rest is for a launch of a recorded program.

  // Alignment has held the new side to the base's outputs, and has seen that both do the same work.
  // So the workers exchange no outputs, and the two sides' data may differ.
  bool is_aligned = false;
  bool is_summed = false;           // into the total, so it needs a sound time even on one side
  bool is_judged_by_total = false;  // only the base has this launch
  LaunchFinding finding = {};
  std::optional<double> share = {};  // of the program's time

  // Whole runs of the program measure it on these. A launch has none.
  std::vector<Metric> program_metrics = {};
};

// A launch's part in `total/device_time`.
struct Summand {
  Pairing pairing;
  double base_weight = 0, new_weight = 0;  // how many launches it stands for
  double recorded_ns = 0;                  // stands in for an identical launch that is not run
};

// A figure that needs no round, such as the bytes that a program uploads.
struct PlannedCount {
  Pairing pairing;
  Observation base, next;
};

// What the program hands to the host. The pairing's finding says how that compares.
struct PlannedResult {
  Pairing pairing;
  double bytes = 0;
  bool is_host_fault = false;  // so that no wrong kernel can take the blame
};

// What is judged of a recorded program as a whole. It is empty for any other suite.
struct ProgramPlan {
  std::vector<Summand> summands = {};  // every launch, whatever the filter admits
  std::string lost_launch = {};        // one that is broken or missing, so that no sum is sound
  std::vector<PlannedCount> counts = {};
  std::optional<PlannedResult> result = {};
  bool is_timed = false;  // total/work_time is judged, though perhaps in another shard
  // The times and figures that get no runs: they are identical, or their finding says why not.
  std::vector<Pairing> untimed = {};
};

struct GatePlan {
  Findings heading = {};  // the two setups, and the notes and faults that need no round
  std::vector<Pairing> cases = {};
  ProgramPlan program = {};
  // The cases and metrics of the whole suite, of which these may be a part. They share the chance
  // of a false alarm.
  size_t tests = 1;
  bool is_part = false;   // of a verdict, whose other parts may compare what this one does not
  bool in_turns = false;  // of two workers; otherwise whole processes alternate
  bool runs_identical_cases = true;  // once each
  bool fails_fast = false;  // the cases that look worst go first, and the first failure ends it
};

}  // namespace clgate
