#include "gate/tune/entrants.hpp"

#include <map>
#include <set>

#include "gate/recording/record.hpp"
#include "gate/tune/agreement.hpp"
#include "gate/tune/sizes.hpp"
#include "io/error.hpp"
#include "io/progress.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

constexpr Seconds kTrialTime{0.002};

// A case's name with only those of its settings whose axes `is_kept`.
template <typename Test>
std::string WithAxes(const std::string& name, Test is_kept) {
  std::string kept(FamilyOf(name));
  for (const auto& [axis, value] : SettingsOf(name)) {
    if (is_kept(axis)) kept.append("/").append(axis).append(":").append(value);
  }
  return kept;
}

// A configuration of a recorded kernel would serve all its launches, so it must be right on each.
void HoldToAllLaunches(std::vector<Entrant>& entrants, const std::set<std::string>& checked_only) {
  const auto configuration = [](const Entrant& entrant) {
    return WithAxes(entrant.name, [](const std::string& axis) { return axis != "launch"; });
  };
  std::map<std::string, std::string> faults;
  for (const Entrant& entrant : entrants) {
    if (entrant.placing == Placing::kBroken)
      faults.emplace(configuration(entrant), "in " + entrant.name + ", " + entrant.reason);
  }
  std::erase_if(entrants, [&](const Entrant& entrant) {
    return checked_only.contains(WithAxes(
        entrant.name, [](const std::string& axis) { return axis == "use" || axis == "launch"; }));
  });
  for (Entrant& entrant : entrants) {
    if (!entrant.is_racing() || !faults.contains(configuration(entrant))) continue;
    entrant.placing = Placing::kBroken;
    entrant.reason = faults[configuration(entrant)];
  }
}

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

std::vector<Field> EnterCases(const Side& side, const std::vector<CaseResult>& listed,
                              const std::set<std::string>& checked_only) {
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
  if (IndexOf(side.suite)) HoldToAllLaunches(entrants, checked_only);
  std::vector<Field> fields = GroupBySize(std::move(entrants));
  for (Field& field : fields) RequireAgreement(worker, field.entrants);
  worker.Kill();
  return fields;
}

}  // namespace clgate
