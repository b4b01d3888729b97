#include "gate/plan/renamed_cases.hpp"

#include <algorithm>
#include <utility>

#include "gate/model/pairing.hpp"
#include "gate/suites/worker_pair.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// Whoever names two single files wants them compared, whatever they are called.
void RenameSingleFile(const Suite& next, const BothSides<Listing>& listings, Policy& policy) {
  const std::vector<CaseResult>& before = listings[0].cases.cases();
  const std::vector<CaseResult>& after = listings[1].cases.cases();
  const bool are_files = listings[0].workloads.size() == 1 && next.workloads.size() == 1 &&
                         !std::filesystem::is_directory(next.workloads[0]);
  if (!are_files || before.empty() || after.empty()) return;
  policy.renames.push_back(
      {std::string(FamilyOf(after[0].name)), std::string(FamilyOf(before[0].name))});
}

}  // namespace

std::vector<Pairing> PairListedCases(const BothSides<Side>& sides, BothSides<Listing>& listings,
                                     Policy policy) {
  RenameSingleFile(sides[1].suite, listings, policy);
  const Filter filter = std::exchange(policy.filter, {});  // it may admit only a case's new name
  std::vector<Pairing> lone = PairCases(listings[0].cases, listings[1].cases, policy);
  std::erase_if(lone, [](const Pairing& pairing) { return pairing.base && pairing.next; });
  const bool may_be_renamed =
      std::ranges::any_of(lone, [](const Pairing& one) { return !one.base; }) &&
      std::ranges::any_of(lone, [](const Pairing& one) { return !one.next; });
  if (may_be_renamed && listings[0].is_worker && listings[1].is_worker) {
    WorkerPair workers(sides, {0, 1});
    for (const Pairing& pairing : lone) {
      workers.Prepare(pairing, {}, /*at_once=*/false);
      if (pairing.base)
        listings[0].cases.SetFacts(*ResultOf(pairing.base, listings[0].cases),
                                   workers.base().prepared());
      if (pairing.next)
        listings[1].cases.SetFacts(*ResultOf(pairing.next, listings[1].cases),
                                   workers.next().prepared());
    }
  }
  policy.filter = filter;
  return PairCases(listings[0].cases, listings[1].cases, policy);
}

}  // namespace clgate
