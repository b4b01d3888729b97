#include "gate/tune/entrants.hpp"

#include <map>
#include <set>

#include "gate/tune/agreement.hpp"
#include "gate/tune/sizes.hpp"
#include "io/error.hpp"
#include "io/progress.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

constexpr Seconds kTrialTime{0.002};

}  // namespace

bool Entrant::Follow(const Worker& worker) {
  if (worker.is_running()) return true;
  const Observation& last = *worker.observation();
  const bool cannot_run =
      last.outcome == Outcome::kSkipped || last.problem.kind == Problem::Kind::kUnrunnable;
  placing = cannot_run ? Placing::kSkipped : Placing::kBroken;
  reason = last.message;
  return false;
}

bool Entrant::Try(Worker& worker, Seconds check_time) {
  worker.Begin(/*has_case=*/true);
  worker.Ask(worker::Prepare{run_name});
  if (worker.is_running()) facts = *worker.observation();
  worker.Ask(worker::Slice{kTrialTime});
  worker.Ask(worker::Finish{{}, check_time});
  if (!Follow(worker)) return false;
  const Observation& found = *worker.observation();
  if (!time_ns) time_ns = found.Figure(counters::kMin);
  if (found.warning.empty() && (found.checked || (found.needs_base && !found.has_implied_check)))
    return true;
  placing = Placing::kUnchecked;
  reason = found.warning.empty() ? "nothing checks its output" : found.warning;
  return false;
}

std::vector<Field> EnterCases(const Side& side, const std::vector<CaseResult>& listed) {
  Worker worker(side);
  std::vector<Entrant> entrants;
  std::map<std::string_view, std::string> first_mistakes;  // by family
  std::set<std::string_view> sound_families;
  Progress progress(listed.size());
  for (const CaseResult& next : listed) {
    progress.Show(entrants.size(), next.name);
    Entrant& entrant = entrants.emplace_back(Entrant{{next.name}, next.run_name});
    try {
      entrant.Try(worker, Seconds::zero());
      sound_families.insert(FamilyOf(next.name));
    } catch (const UsageError& mistake) {
      entrant.placing = Placing::kSkipped;
      entrant.reason = mistake.what();
      first_mistakes.emplace(FamilyOf(next.name), mistake.what());
    }
  }
  for (const auto& [family, mistake] : first_mistakes) {
    if (!sound_families.contains(family)) throw UsageError(mistake);
  }
  std::vector<Field> fields = GroupBySize(std::move(entrants));
  for (Field& field : fields) RequireAgreement(worker, field.entrants);
  worker.Kill();
  return fields;
}

}  // namespace clgate
