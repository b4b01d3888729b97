#pragma once

#include <string>
#include <vector>

#include "gate/results/results.hpp"
#include "gate/verdict/policy.hpp"
#include "gate/verdict/verdict.hpp"

namespace clgate {

// One case on the two sides. Either may be absent.
struct Pairing {
  std::string name;
  CasePolicy policy;
  const CaseResult* base = nullptr;
  const CaseResult* next = nullptr;

  // For a case that the new side lacks: a new one that may be the same under another name.
  const CaseResult* likely_successor = nullptr;

  bool is_summed = false;     // into a total, so it needs a sound time even on one side alone
  bool needs_rounds = false;  // although its two sides may look identical
  bool is_identical = false;  // by proof, so it needs no round
};

// The cases that the filter admits, and that the new side has or was asked for. They are paired by
// name, then as the config says, and then by their work, where the results tell it and leave no
// doubt.
std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy);

// How many tests could raise a false alarm: at least 1.
size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy);

}  // namespace clgate
