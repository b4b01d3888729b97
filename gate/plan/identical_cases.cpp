#include "gate/plan/identical_cases.hpp"

#include <algorithm>

#include "gate/suites/libraries.hpp"
#include "gate/suites/worker_pair.hpp"
#include "io/progress.hpp"
#include "protocol/variables.hpp"

namespace clgate {
std::string WhyNoneIsIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings) {
  for (const size_t side : {0U, 1U}) {
    const Listing& listing = listings.at(side);
    if (!listing.is_worker || listing.keys.size() < listing.cases.cases().size() ||
        IsScript(sides.at(side).suite.program))
      return "only workload files and recordings tell all that they depend on";
  }
  const Setup& base = sides[0].setup;
  const Setup& next = sides[1].setup;
  const bool run_alike = listings[0].runner_key == listings[1].runner_key &&
                         SetupChange(base, next).empty() && !DriversDiffer(base, next);
  return run_alike ? "" : "the two sides differ in their runner, driver or environment";
}

void MarkIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings,
                   const std::vector<Metric>& metrics, std::vector<Pairing>& pairings) {
  const bool judges_build = std::ranges::count(metrics, counters::kBuild, &Metric::name) > 0;
  const auto are_equal = [](const std::string& a, const std::string& b) {
    return !a.empty() && a == b;
  };
  std::optional<WorkerPair> workers;
  Progress progress;
  for (Pairing& pairing : pairings) {
    if (!pairing.base || !pairing.next || pairing.needs_rounds) continue;
    const worker::CaseKeys& base = listings[0].keys.at(pairing.base->run_name);
    const worker::CaseKeys& next = listings[1].keys.at(pairing.next->run_name);
    if (!are_equal(base.launches, next.launches)) continue;
    pairing.is_identical = are_equal(base.source, next.source);
    if (pairing.is_identical || judges_build) continue;

    progress.Say("Comparing the code of " + pairing.name);
    if (!workers) workers.emplace(sides, BothSides<size_t>{0, 1});
    workers->Compile(pairing);
    pairing.is_identical =
        are_equal(workers->base().prepared().code_key, workers->next().prepared().code_key);
  }
  if (workers) workers->Kill();
}

}  // namespace clgate
