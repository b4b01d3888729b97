#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/json_text.hpp"

namespace clgate {

// In the order in which one process's outcome outranks another's.
enum class Outcome { kMeasured, kSkipped, kFailed };

// What a suite says of a case that it has run, other than its figures. A row of a result file and a
// worker's reply spell it alike.
struct CaseFacts {
  Outcome outcome = Outcome::kMeasured;
  std::string message = {};  // why it was skipped, or failed
  bool checked = false;
  bool needs_base = false;  // only a live gate can check its output
  std::string fingerprint = {};
  std::string timed_by = {};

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
