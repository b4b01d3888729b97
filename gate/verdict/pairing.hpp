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
};

// The cases that the filter admits, and that the new side has or was asked for.
std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy);

// How many tests could raise a false alarm: at least 1.
size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy);

}  // namespace clgate
