#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/results/results.hpp"
#include "gate/verdict/policy.hpp"
#include "gate/verdict/verdict.hpp"

// What stored and live comparisons have in common: which cases meet, and what needs no statistics.
namespace clgate {

// One case on the two sides. Either may be absent.
struct Pairing {
  std::string name;
  CasePolicy policy;
  const CaseResult* base = nullptr;
  const CaseResult* next = nullptr;
};

// The cases that the filter admits, and that the new side has or was asked for.
std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy);

// A verdict without cases. Throws UsageError for another device, unless that is allowed.
Verdict StartVerdict(const Setup& base, const Setup& next, const Policy& policy,
                     bool allow_other_device);

// The verdict on a case whose figures must not be compared. Nothing when both did the same work.
std::optional<CaseVerdict> JudgeFacts(const Pairing& pairing, const Verdict& verdict);

// The metrics that were asked for, or the default that suits this case.
std::vector<Metric> MetricsOf(const Pairing& pairing, const Policy& policy);

// How many tests could raise a false alarm: at least 1.
size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy);

// Fills in the status and returns true when a side's figures are absent, not finite or not above 0.
bool JudgeWithoutRatio(const std::vector<double>& base, const std::vector<double>& next,
                       CaseVerdict& verdict);

// Fills in the status and the figures of a case that statistics have judged.
void Conclude(Decision decision, double slowdown, const std::optional<Interval>& interval,
              const CasePolicy& policy, CaseVerdict& verdict);

// Adds the rows of one case, unless the config ignores it. A failure cannot be ignored.
void AddCase(const Pairing& pairing, std::vector<CaseVerdict> rows, Verdict& verdict);

}  // namespace clgate
