#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/verdict/pairing.hpp"

// The rules that stored and live comparisons share, and that need no statistics.
namespace clgate {

// A verdict without cases. Throws UsageError for another device, unless that is allowed.
Verdict StartVerdict(const Setup& base, const Setup& next, const Policy& policy,
                     bool allow_other_device);

class CaseRules {
 public:
  // A side that does not have the case is absent.
  using Side = std::optional<Observation>;

  // `verdict` gives the two setups, and the metrics that were asked for.
  explicit CaseRules(const Verdict& verdict);

  // The verdict on a case whose figures must not be compared. Nothing when both did the same work.
  std::optional<CaseVerdict> JudgeFacts(const Pairing& pairing, const Side& base,
                                        const Side& next) const;

  // The metrics that were asked for, or the default that suits this case.
  std::vector<Metric> MetricsOf(const Side& base, const Side& next) const;

 private:
  std::string method_difference_;
  std::vector<Metric> metrics_;
};

// Fills in the status and returns true when a side's figures are absent, not finite or not above 0.
bool JudgeWithoutRatio(const std::vector<double>& base, const std::vector<double>& next,
                       CaseVerdict& verdict);

// Fills in the status and the figures of a case that statistics have judged.
void Conclude(Decision decision, double slowdown, const std::optional<Interval>& interval,
              const CasePolicy& policy, CaseVerdict& verdict);

// Adds the rows of one case, unless the config ignores it. A failure cannot be ignored.
void AddCase(const Pairing& pairing, std::vector<CaseVerdict> rows, Verdict& verdict);

}  // namespace clgate
