#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/model/plan.hpp"

inline constexpr const char* kWorkInDoubt =
    "the program runs for a fixed time, and its calls do not tell how much work it does now. Give "
    "--figure the rate that it prints, as NAME:higher";

// The rules that stored and live comparisons share, and that need no statistics.
namespace clgate {

class CaseRules {
 public:
  // A side that does not have the case is absent.
  using Observed = std::optional<Observation>;

  // `verdict` gives the two setups, and the metrics that were asked for. Where it `demands_base`,
  // an output that needs a base and has nothing of one does not pass.
  CaseRules(const Findings& verdict, bool demands_base);

  // The verdict on a case whose time is not to be judged. Nothing when it is.
  std::optional<CaseVerdict> JudgeFacts(const Pairing& pairing, const Observed& base,
                                        const Observed& next) const;

  // Amends the row of a case whose time has been judged, by what is known of its output.
  void JudgeOutput(const Pairing& pairing, const Observation& base, const Observation& next,
                   CaseVerdict& row) const;

  // A row for each metric of a case that is identical on both sides, and may have `run` once.
  std::vector<CaseVerdict> JudgeIdentical(const Pairing& pairing, const Observed& run) const;

  // The case's own metrics, those that were asked for, or the default that suits it.
  std::vector<Metric> MetricsOf(const Pairing& pairing, const Observed& base,
                                const Observed& next) const;

 private:
  std::string ChangeBetween(const Pairing& pairing, const CaseFacts& base,
                            const CaseFacts& next) const;

  std::string method_difference_;
  std::vector<Metric> metrics_;
  bool demands_base_;
};

// Makes a case that was not compared undecided at best. --undecided warn does not excuse that.
void WithholdPass(NotCompared cause, CaseVerdict& row);

// Fills in the status and returns true when a side's figures are absent, not finite or not above 0.
bool JudgeWithoutRatio(const std::vector<double>& base, const std::vector<double>& next,
                       CaseVerdict& verdict);

// Fills in the status and the figures of a case that statistics have judged.
void Conclude(Decision decision, double slowdown, const std::optional<Interval>& interval,
              const CasePolicy& policy, CaseVerdict& verdict);

// Adds the rows of one case, unless the config ignores it. A failure cannot be ignored.
void AddCase(const Pairing& pairing, std::vector<CaseVerdict> rows, Findings& verdict);

}  // namespace clgate
