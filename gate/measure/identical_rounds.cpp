#include "gate/measure/identical_rounds.hpp"

#include <algorithm>

namespace clgate {
namespace {

constexpr Seconds kSingleRunTime{0.002};
// Shared by the cases. It is what the rounds of a timed gate would spend, to show a rare race.
constexpr Seconds kSingleRunsCheckTime{0.25};

}  // namespace

void IdenticalRounds::RunOnce(const std::vector<const Pairing*>& cases) {
  const auto start = std::chrono::steady_clock::now();
  // No later process will want the programs or inputs of these cases.
  next_.suite.start.program_folder.clear();
  worker::Finish finish{.metrics = {}, .check_time = kSingleRunsCheckTime / cases.size()};
  for (const Metric& metric : plan_->heading.metrics) finish.metrics.push_back(metric.name);
  Worker worker(next_);
  Progress progress(cases.size());
  for (const Pairing* pairing : cases) {
    progress.Show(runs_.size(), pairing->name);
    worker.Begin(/*has_case=*/true);
    worker.Ask(worker::Prepare{pairing->next->run_name});
    worker.Ask(worker::Slice{kSingleRunTime, /*discarded_launches=*/1});
    worker.Ask(finish);
    runs_[pairing->name] = {worker.observation(), worker.observation()};
  }
  worker.Kill();
  source_->ExtendBudget(std::chrono::steady_clock::now() - start);
}

bool IdenticalRounds::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  std::vector<const Pairing*> unrun;
  std::ranges::copy_if(cases, std::back_inserter(unrun), [&](const Pairing* pairing) {
    return pairing->is_identical && !runs_.contains(pairing->name);
  });
  if (plan_->runs_identical_cases && !unrun.empty()) RunOnce(unrun);
  for (const Pairing* pairing : cases) {
    if (pairing->is_identical) receive(*pairing, runs_[pairing->name]);
  }
  std::erase_if(cases, [](const Pairing* pairing) { return pairing->is_identical; });
  return cases.empty() || source_->MeasureRound(std::move(cases), receive);
}

}  // namespace clgate
