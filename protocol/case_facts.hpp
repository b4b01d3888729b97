#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/json_text.hpp"
#include "protocol/kernel_facts.hpp"
#include "protocol/problem.hpp"

namespace clgate {

// In the order in which one process's outcome outranks another's.
enum class Outcome { kMeasured, kSkipped, kFailed };

// The parts of a fingerprint, so that two cases can be seen to do the same work although one has a
// buffer more, or other names.
struct WorkFacts {
  struct Input {
    uint64_t bytes = 0;
    std::string hash;  // of its content, or of the rule for random content

    // The linter takes the 0 in the generated comparison for a pointer.
    // NOLINTNEXTLINE(modernize-use-nullptr)
    auto operator<=>(const Input&) const = default;
  };

  std::vector<double> amounts = {};  // the declared bytes, items and flops; none where unknown
  std::vector<Input> inputs = {};
  std::vector<uint64_t> outputs = {};  // in bytes
};

// How much a fixture in C++ asks of its output.
struct CheckExtent {
  uint64_t elements = 0;
  double tolerance = 0;  // the widest
};

// What a suite says of a case that it has run, other than its figures. A row of a result file and a
// worker's reply spell it alike.
struct CaseFacts {
  Outcome outcome = Outcome::kMeasured;
  std::string message = {};  // why it was skipped, or failed
  bool checked = false;
  bool needs_base = false;  // only a live gate can check its output
  std::string fingerprint = {};
  std::string timed_by = {};
  WorkFacts work = {};
  CheckExtent check = {};
  std::string output_hash = {};      // where its right answer may vary with its settings
  std::string recorded_output = {};  // for a replayed launch, a hash of what the program computed
  // Why its check proves nothing. Where it needs a base, no check against it can be trusted to
  // pass.
  std::string warning = {};
  bool leaves_poison = false;  // in an output that needs a base; the warning says where

  // On the new side of a live gate, how its check asks less than the base's.
  std::string check_change = {};

  std::string throttling = {};            // why the GPU was seen to run slower than it could
  std::vector<KernelFacts> kernels = {};  // that it launches through its queues

  // Where the host times it: whether an iteration moves data to or from the host.
  std::optional<bool> has_transfers = {};

  bool has_implied_check =
      false;             // it has none of its own, so all that it writes is held to the base
  Problem problem = {};  // of a case that has failed; a result file has only its message

  static CaseFacts Failed(const Problem& problem) {
    return {.outcome = Outcome::kFailed, .message = Worded(problem), .problem = problem};
  }

  bool is_measured() const { return outcome == Outcome::kMeasured; }

  void WriteTo(Json& row) const;

  // Throws for a value of the wrong type.
  static CaseFacts FromRow(const Json& row);
};

// What one process found of one case.
struct Observation : CaseFacts {
  std::map<std::string, double> figures = {};  // by metric. What was not finite is NaN.

  std::optional<double> Figure(const std::string& metric) const;
};

}  // namespace clgate
