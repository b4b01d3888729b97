#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/statistics/sign_test.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/round_source.hpp"

namespace clgate {

// Judges one case through all its live rounds.
class CaseJudge {
 public:
  // `tests` counts all the cases and metrics that share the suite's chance of a false alarm.
  CaseJudge(const Pairing& pairing, const CaseRules& rules, size_t tests)
      : pairing_(&pairing), rules_(&rules), tests_(tests) {}

  bool is_open() const;
  void Add(const CaseRound& round);

  // One row for each metric, as things stand.
  std::vector<CaseVerdict> Rows() const;

  // The slowdown of each round so far, on the first metric.
  std::vector<double> Slowdowns() const;

 private:
  struct MetricRounds {
    CaseVerdict row;
    SignTest test;
    std::vector<double> base = {};  // one figure for each round
    bool has_ratio = true;
  };

  static void AddFigures(const CaseRound& round, MetricRounds& rounds);
  CaseVerdict RowOf(const MetricRounds& rounds) const;

  const Pairing* pairing_;
  const CaseRules* rules_;
  size_t tests_;
  std::vector<MetricRounds> metrics_;
  std::optional<CaseVerdict> finding_;  // which needs no more rounds
  std::optional<std::string> base_failure_;
};

}  // namespace clgate
