#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/statistics/sign_test.hpp"
#include "gate/verdict/pairing.hpp"

namespace clgate {

// What one round found of one case. A side that does not have the case is absent.
struct Encounter {
  std::optional<CaseResult> base = {};
  std::optional<CaseResult> next = {};

  // By metric, log(new / base) of each turn. Any other metric has only its two sides' figures.
  std::map<std::string, std::vector<double>> turns = {};
};

// One case, through all its rounds.
class Contest {
 public:
  // `sides` gives the two setups and the metrics that were asked for.
  Contest(Pairing pairing, const Policy& policy, const Verdict& sides, size_t tests);

  const Pairing& pairing() const { return pairing_; }
  bool is_open() const;

  // Whether more than one slice would tell anything.
  bool IsComparable(const Encounter& encounter) const;

  void Record(const Encounter& encounter);

  // One row for each metric, as things stand.
  std::vector<CaseVerdict> Rows() const;

  // The slowdown of each round so far, on the first metric.
  std::vector<double> Slowdowns() const;

 private:
  struct Measure {
    CaseVerdict row;
    SignTest test;
    std::vector<double> base = {};  // one figure for each round
    bool has_ratio = true;
  };

  Pairing PairingOf(const Encounter& encounter) const;
  static void AddRound(const Encounter& encounter, Measure& measure);
  CaseVerdict RowOf(const Measure& measure) const;

  Pairing pairing_;
  const Policy* policy_;
  const Verdict* sides_;
  size_t tests_;
  std::vector<Measure> measures_;
  std::optional<CaseVerdict> finding_;  // which needs no more rounds
  std::optional<std::string> base_failure_;
};

}  // namespace clgate
