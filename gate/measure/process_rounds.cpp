#include "gate/measure/process_rounds.hpp"

#include <algorithm>
#include <set>

#include "gate/model/pairing.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

// Google Benchmark's default is ten times as long, but rounds tell more than long runs do.
// Version 1.7.1 refuses a unit.
constexpr const char* kShortRuns = "--benchmark_min_time=0.05";

// No case can pass in fewer than five rounds, so one that takes this much of the budget never will.
constexpr double kHungShareOfBudget = 0.2;
constexpr Seconds kShortestHang{5};

// Google Benchmark matches every case against every name in its filter, which for thousands takes
// longer than the cases do.
constexpr size_t kManyNames = 200;

std::optional<Observation> ObservationOf(const std::optional<ListedCase>& listed,
                                         const Results& results, const Supervisor::Logs& logs) {
  const CaseResult* found = ResultOf(listed, results);
  if (found == nullptr) return std::nullopt;
  Observation observation = found->Summary();
  if (logs.contains(found->run_name)) observation.problem.log = logs.at(found->run_name);
  return observation;
}

}  // namespace

void ProcessRounds::Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
                            const Receiver& receive) {
  const auto start = std::chrono::steady_clock::now();
  BothSides<Results> results;
  for (const size_t index : order) {
    std::optional<Results> finished = RunSide(index, cases);
    if (!finished) return;
    results.at(index) = std::move(*finished);
  }
  const Seconds share = (std::chrono::steady_clock::now() - start) / cases.size();
  for (const Pairing* pairing : cases) {
    // The first round may have met cold caches.
    forecast().NoteCase(*pairing, share, rounds_begun() > 1 ? share : Seconds::zero());
    receive(*pairing, {ObservationOf(pairing->base, results[0], logs_[0]),
                       ObservationOf(pairing->next, results[1], logs_[1])});
  }
}

std::optional<Results> ProcessRounds::RunSide(size_t index, std::span<const Pairing* const> cases) {
  // A hung case is known by its place, so the names go in the suite's own order.
  std::set<const CaseResult*> listed;
  for (const Pairing* pairing : cases)
    listed.insert(ResultOf(index == 0 ? pairing->base : pairing->next, *listed_.at(index)));
  listed.erase(nullptr);
  if (listed.empty()) return Results();
  const std::vector<CaseResult>& all = listed_.at(index)->cases();
  if (listed.size() > std::max(kManyNames, all.size() / 2) && !has_failed_.at(index)) {
    for (const CaseResult& other : all) listed.insert(&other);
  }
  std::vector<std::string> names(listed.size());
  std::ranges::transform(listed, names.begin(), &CaseResult::run_name);
  const Suite& suite = side(index).suite;
  Supervisor supervisor(suite, {Child::Role::kCaptured,
                                {kShortRuns},
                                std::max(kHungShareOfBudget * budget(), kShortestHang),
                                TimeLeft()});
  const std::optional<Json> rows = supervisor.Run(names, /*are_all=*/names.size() == all.size());
  if (!rows) return std::nullopt;
  Results results =
      Results::FromJson({{"context", supervisor.context()}, {"benchmarks", *rows}}, suite.program);
  if (const CaseResult* end = results.Find(kAfterTheLastCase)) {
    throw Error(suite.program.string() + ": after its last case, " + end->message,
                supervisor.logs().at(kAfterTheLastCase));
  }
  logs_.at(index) = supervisor.logs();
  has_failed_.at(index) |=
      std::ranges::count(results.cases(), Outcome::kFailed, &CaseResult::outcome) > 0;
  RequireSameSetup(side(index).setup, results.setup());
  return results;
}

}  // namespace clgate
