#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/judge/case_rules.hpp"
#include "gate/judge/why.hpp"
#include "gate/model/round_source.hpp"
#include "gate/statistics/sign_test.hpp"

namespace clgate {

// Judges one case through all its live rounds.
class CaseJudge {
 public:
  // `tests` counts all the cases and metrics that share the suite's chance of a false alarm.
  CaseJudge(const Pairing& pairing, const CaseRules& rules, size_t tests)
      : pairing_(&pairing), policy_(pairing.policy), rules_(&rules), tests_(tests) {}

  bool is_open() const;
  void Add(const CaseRound& round);

  // One row for each metric, as things stand.
  std::vector<CaseVerdict> Rows() const;

  // Whether the gate can no longer pass; and whether every round so far points that way.
  bool has_failed() const;
  bool is_failing() const;
  // Whether the median of an open metric's rounds reaches the threshold.
  bool looks_slower() const;
  // As SignTest has it, for the metric that needs most.
  std::optional<size_t> RoundsStillNeeded() const;
  bool is_by_cpu_time() const { return rounds_by_cpu_time_ > 0; }

  // What the rounds have shown of its kernels.
  CaseEvidence KernelEvidence() const;

  // The slowdown of each round so far, on the first metric.
  std::vector<double> Slowdowns() const;

 private:
  struct MetricRounds {
    CaseVerdict row;
    SignTest test;
    std::vector<double> base = {};  // one figure for each round
    size_t without_ratio = 0;       // rounds; `row` has what the last of them found
    bool is_settled_without_ratio = false;

    bool is_open() const { return !is_settled_without_ratio && test.is_open(); }
  };

  void AddFigures(const CaseRound& round, MetricRounds& rounds) const;
  CaseVerdict RowOf(const MetricRounds& rounds) const;

  const Pairing* pairing_;
  CasePolicy policy_;  // the pairing's, with a wider threshold for a very short program
  const CaseRules* rules_;
  size_t tests_;
  std::vector<MetricRounds> metrics_;
  std::vector<CaseVerdict> findings_;  // which need no more rounds
  Observation base_, next_;            // of the last round that measured both
  std::array<std::map<std::string, std::vector<double>>, 2> kernel_ns_;  // of each side and round
  size_t rounds_by_cpu_time_ = 0;
  size_t base_failures_ = 0;
  std::string base_failure_;
};

}  // namespace clgate
