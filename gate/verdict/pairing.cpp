#include "gate/verdict/pairing.hpp"

#include <algorithm>

namespace clgate {

std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy) {
  std::vector<Pairing> pairings;
  std::vector<bool> is_paired(next.cases().size());
  const auto place = [&](const CaseResult* result) {
    return static_cast<size_t>(result - next.cases().data());
  };
  for (const CaseResult& old_case : base.cases()) {
    // A base that has the new name already is one from after the rename.
    std::string name = policy.NewName(old_case.name);
    if (name != old_case.name && base.Find(name) != nullptr) name = old_case.name;
    const CaseResult* new_case =
        name == old_case.name ? next.CounterpartOf(old_case) : next.Find(name);
    if (new_case != nullptr) {
      name = new_case->name;
      is_paired[place(new_case)] = true;
    }
    if (!policy.filter.Admits(name) || (new_case == nullptr && !next.Selects(old_case, base)))
      continue;
    pairings.push_back({name, policy.For(name), &old_case, new_case});
  }
  for (const CaseResult& new_case : next.cases()) {
    if (is_paired[place(&new_case)] || !policy.filter.Admits(new_case.name)) continue;
    pairings.push_back({new_case.name, policy.For(new_case.name), nullptr, &new_case});
  }
  return pairings;
}

size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy) {
  const auto cases = std::ranges::count_if(pairings, [](const Pairing& pairing) {
    return pairing.base != nullptr && pairing.next != nullptr && !pairing.policy.is_ignored;
  });
  return std::max<size_t>(static_cast<size_t>(cases), 1) *
         std::max<size_t>(policy.metrics.size(), 1);
}

}  // namespace clgate
