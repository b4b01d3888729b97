#include "gate/baselines/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/measurement.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/merge.hpp"
#include "gate/verdict/stored.hpp"
#include "io/command_line.hpp"
#include "io/json_text.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

// In turns, a shorter launch is slower than in a run of its own, since each slice wakes the driver.
constexpr double kLongEnoughNs = 100'000;

class Check {
 public:
  Check(const Suite& suite, const Json& baseline, const std::string& source, const Policy& policy,
        const CheckOptions& options)
      : stored_(Results::FromJson(baseline, source)),
        suite_(AsRecorded(suite, baseline)),
        policy_(policy),
        options_(options),
        today_(StartVerdict(stored_.setup(), Listing::Of(suite_).setup(), policy,
                            options.gate.allow_other_device)) {}

  Verdict Run(const std::filesystem::path& baseline) const {
    if (options_.stored_only) return ByStoredFigures(Measured());
    std::vector<KeptBuild> builds;
    std::vector<Suite> bases;
    std::string obstacle = "No suite is kept with this baseline";
    try {
      builds = KeptBuildsOf(baseline);
      for (const KeptBuild& build : builds) {
        bases.push_back(build.InPlaceOf(suite_));
        Listing::Of(bases.back());
      }
    } catch (const std::exception& error) {
      bases.clear();
      obstacle = fmt::format("The kept suite cannot be used ({})", JsonFault(error));
    }
    if (!bases.empty()) return Live(builds, bases);
    const Results fresh = Measured();
    Verdict verdict = ByStoredFigures(fresh);
    verdict.notes.push_back(obstacle + ", so this check is not live. " +
                            (IsScript(suite_.program)
                                 ? "A script is never kept: judge it live with `clgate gate`."
                                 : "`baseline save` keeps one."));
    return verdict;
  }

 private:
  Verdict ByStoredFigures(const Results& fresh) const {
    return CompareStored(stored_, fresh, policy_,
                         {options_.gate.allow_other_device, /*demands_base=*/true});
  }

  Results Measured() const {
    return Results::FromJson(Measure(suite_, options_.processes, policy_.filter), suite_.program);
  }

  Verdict Live(const std::vector<KeptBuild>& builds, const std::vector<Suite>& bases) const {
    GateOutcome total{.verdict = today_, .is_same_code = true};
    // The oldest goes last and gets what is left of the budget, since it tends to serve most cases.
    for (size_t i = builds.size(); i-- > 0;) {
      GateOptions part = options_.gate;
      part.budget = (options_.gate.budget - total.time) / (i + 1);
      part.holds = [&](const std::string& name) {
        size_t owner = builds.size() - 1;
        while (owner > 0 && !builds[owner].cases.contains(name)) --owner;
        return owner == i;
      };
      const GateOutcome outcome = GateLive(bases[i], suite_, policy_, part);
      Absorb(total.verdict, outcome.verdict);
      total.verdict.shard = outcome.verdict.shard;
      total.record.rounds += outcome.record.rounds;
      total.time += outcome.time;
      total.in_turns = outcome.in_turns;
      total.is_same_code &= outcome.is_same_code || outcome.verdict.cases.empty();
    }
    Verdict verdict = total.Described();
    verdict.method = "Against the kept suite. " + verdict.method;
    ExplainDrift(verdict);
    ConsultStoredFigures(verdict);
    verdict.RequireSomethingCompared();
    return verdict;
  }

  void ExplainDrift(Verdict& verdict) const {
    double sum = 0;
    double count = 0;
    for (const CaseVerdict& row : verdict.cases) {
      const CaseResult* saved = stored_.Find(row.name);
      const double then = saved == nullptr ? 0 : saved->Figure(row.metric.name).value_or(0);
      if (!row.change || !row.base || then <= 0) continue;
      if (saved->Figure(counters::kMedian).value_or(kLongEnoughNs) < kLongEnoughNs) continue;
      sum += row.metric.Sign() * std::log(*row.base / then);
      ++count;
    }
    if (count == 0 || sum / count <= std::log1p(policy_.threshold)) return;
    verdict.notes.push_back(fmt::format(
        "The kept build is itself {:.0f}% slower today than its stored figures: that much is the "
        "{}, not the build.",
        100 * std::expm1(sum / count), HasDriverChanged() ? "driver or the machine" : "machine"));
  }

  bool HasDriverChanged() const {
    return DriversDiffer(today_.base, today_.next) ||
           today_.base.environment != today_.next.environment;
  }

  // A case that the baseline measured, and that the kept build cannot run today.
  bool HasLostItsBase(const CaseVerdict& row) const {
    const CaseResult* saved = stored_.Find(row.name);
    return row.status >= Status::kFixed && saved != nullptr && saved->Figure(row.metric.name);
  }

  void ConsultStoredFigures(Verdict& verdict) const {
    const auto needs_them = [&](const CaseVerdict& row) {
      return HasDriverChanged() || HasLostItsBase(row);
    };
    if (std::ranges::none_of(verdict.cases, needs_them)) return;
    const Results fresh = Measured();
    const Verdict stored = ByStoredFigures(fresh);
    for (CaseVerdict& row : verdict.cases) {
      const auto second = std::ranges::find_if(stored.cases, [&](const CaseVerdict& other) {
        return other.name == row.name && other.metric.name == row.metric.name;
      });
      if (second == stored.cases.end() || !needs_them(row)) continue;
      const bool is_worse =
          second->status < row.status && CountsAs(second->status) != ExitCode::kPass;
      if (!is_worse && !HasLostItsBase(row)) continue;
      const std::string why =
          fmt::format("by the stored figures; {} against the kept build", NameOf(row.status));
      row = *second;
      row.reason += (row.reason.empty() ? "" : "; ") + why;
    }
    if (HasDriverChanged()) {
      verdict.notes.emplace_back(
          "A driver slows both builds alike, so the stored figures count too.");
    }
  }

  Results stored_;
  Suite suite_;
  const Policy& policy_;
  const CheckOptions& options_;
  Verdict today_;  // the two setups, with no cases
};

}  // namespace

Verdict CheckBaseline(const Suite& suite, const std::filesystem::path& baseline,
                      const Policy& policy, const CheckOptions& options) {
  const Json stored = ReadResultJson(baseline);
  Verdict verdict = Check(suite, stored, baseline, policy, options).Run(baseline);
  const std::vector<std::string>& recorded = verdict.base.arguments;
  if (WithoutFlags(recorded, {"--benchmark_filter", "--shard"}) != recorded) {
    verdict.notes.push_back(fmt::format(
        "The baseline covers part of the suite: it was saved with {}. Delete it to start anew.",
        ShellLine(recorded)));
  }
  return verdict;
}

}  // namespace clgate
