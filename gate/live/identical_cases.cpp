#include "gate/live/identical_cases.hpp"

#include <algorithm>

#include "gate/live/worker_pair.hpp"
#include "gate/suites/libraries.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

constexpr Seconds kSingleRunTime{0.002};
// Shared by the cases. It is what the rounds of a timed gate would spend, to show a rare race.
constexpr Seconds kSingleRunsCheckTime{0.25};

}  // namespace

std::string WhyNoneIsIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings) {
  for (const size_t side : {0U, 1U}) {
    if (listings.at(side).keys.empty() || IsScript(sides.at(side).suite.program))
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

SingleRuns RunOnce(Side next, const std::vector<Pairing>& pairings,
                   const std::vector<Metric>& metrics) {
  // No later process will want its programs or inputs.
  next.suite.start.program_folder.clear();
  const auto count =
      static_cast<size_t>(std::ranges::count(pairings, true, &Pairing::is_identical));
  worker::Finish finish{.metrics = {},
                        .check_time = kSingleRunsCheckTime / std::max<size_t>(count, 1)};
  for (const Metric& metric : metrics) finish.metrics.push_back(metric.name);

  SingleRuns runs;
  Worker worker(next);
  Progress progress(count);
  for (const Pairing& pairing : pairings) {
    if (!pairing.is_identical) continue;
    progress.Show(runs.size(), pairing.name);
    worker.Begin(/*has_case=*/true);
    worker.Ask(worker::Prepare{pairing.next->run_name});
    worker.Ask(worker::Slice{kSingleRunTime, /*discarded_launches=*/1});
    worker.Ask(finish);
    runs[pairing.name] = *worker.observation();
  }
  worker.Kill();
  return runs;
}

bool IdenticalRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  for (const Pairing* pairing : cases) {
    if (!pairing->is_identical) continue;
    const auto run = runs_.find(pairing->name);
    receive(*pairing, run == runs_.end() ? CaseRound() : CaseRound{run->second, run->second});
  }
  std::erase_if(cases, [](const Pairing* pairing) { return pairing->is_identical; });
  return cases.empty() || source_->MeasureRound(std::move(cases), receive);
}

}  // namespace clgate
