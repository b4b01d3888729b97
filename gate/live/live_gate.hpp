#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "gate/live/suite_rounds.hpp"
#include "gate/suites/loaded_files.hpp"
#include "gate/suites/suite.hpp"
#include "gate/verdict/live_judge.hpp"
#include "gate/verdict/policy.hpp"

namespace clgate {

// What becomes of a case that is identical on both sides.
enum class IdenticalCases { kRunOnce, kNotRun, kTimed };

struct GateOptions : LiveOptions {
  bool allow_other_device = false;

  IdenticalCases identical_cases = IdenticalCases::kRunOnce;
  bool fails_fast = false;
  bool explains = false;            // why each slower case is
  std::filesystem::path keep = {};  // for the files that this reads
  // Where several gates make one verdict, they share its chance of a false alarm evenly. This one
  // judges the cases that it `holds`.
  size_t parts = 1;
  size_t budget_shares = 1;  // of the user's budget, of which `budget` is one
  std::function<bool(const std::string& name)> holds = [](const std::string&) { return true; };
};

struct GateOutcome {
  Verdict verdict;
  size_t tests = 0;
  RoundRecord record = {};
  Seconds time{0};
  bool in_turns = false;
  bool has_run_out_of_time = false;
  std::optional<Seconds> enough_time = {};  // by the rounds so far, where it has run out
  std::array<LoadedFiles, 2> loaded = {};   // by the base and the new side
  bool is_same_code = false;                // and on the same driver

  // Makes one outcome of several gates, which have judged different cases.
  void Add(const GateOutcome& part);

  // Whether a case ran only on the new side.
  bool HasBaseFailed() const;

  // The verdict, with its method and any warning about the two sides.
  Verdict Described() const;
};

// Measures rounds until every case is decided or the budget ends. The caller of a part decides
// whether enough was compared. Throws UsageError for a budget in which no regression could be
// shown.
GateOutcome GateLive(Suite base, Suite next, const Policy& policy, const GateOptions& options);

}  // namespace clgate
