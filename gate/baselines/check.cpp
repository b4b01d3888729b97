#include "gate/baselines/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/bases.hpp"
#include "gate/baselines/rebuilt_base.hpp"
#include "gate/baselines/save.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/measurement.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/merge.hpp"
#include "gate/verdict/stored.hpp"
#include "io/arguments.hpp"
#include "io/text.hpp"
#include "protocol/counters.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

// In turns, a shorter launch is slower than in a run of its own, since each slice wakes the driver.
constexpr double kLongEnoughNs = 100'000;

std::vector<Origin> OriginsOf(const Json& baseline, const std::string& source) {
  try {
    return OriginsIn(baseline.at("context"));
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: context: origins: {}", source, JsonFault(error)));
  }
}

class BaselineCheck {
 public:
  BaselineCheck(const Suite& suite, const Json& baseline, std::filesystem::path path,
                const Policy& policy, const CheckOptions& options)
      : path_(std::move(path)),
        stored_(Results::FromJson(baseline, path_)),
        origins_(OriginsOf(baseline, path_)),
        suite_(AsRecorded(suite, baseline)),
        listing_(Listing::Of(suite_)),
        policy_(policy),
        options_(options),
        today_(StartVerdict(stored_.setup(), listing_.setup(), policy,
                            options.gate.allow_other_device)) {}

  Verdict Run() {
    Verdict verdict = Judge();
    PassOverKnownBreakage(verdict);
    verdict.notes.push_back(Provenance());
    return verdict;
  }

 private:
  Verdict Judge() {
    if (options_.stored_only) return ByStoredFigures();
    std::vector<Base> bases;
    try {
      bases = FindBases(path_, origins_, suite_, options_.base_build);
    } catch (const NotRecovered& error) {
      Verdict verdict = ByStoredFigures();
      verdict.notes.emplace_back(error.what());
      if (IsScript(suite_.program))
        verdict.notes.emplace_back(
            "A script is never kept: give --build, or judge it live with `clgate gate`.");
      return verdict;
    }
    Verdict verdict = Live(bases);
    NoteDrift(verdict);
    ConsultStoredFigures(verdict);
    verdict.RequireSomethingCompared();
    return verdict;
  }

  // Such a case has no standard to be held to, whatever it does today.
  void PassOverKnownBreakage(Verdict& verdict) const {
    std::set<std::string> names;
    for (CaseVerdict& row : verdict.cases) {
      const CaseResult* saved = stored_.Find(row.name);
      if (saved == nullptr || BreakageOf(*saved).empty()) continue;
      names.insert(row.name);
      const bool is_mended = row.next && CountsAs(row.status) != ExitCode::kBroken;
      row = {.name = row.name,
             .metric = row.metric,
             .status = Status::kSkipped,
             .reason = is_mended
                           ? "it was broken when the baseline was saved, and runs now: "
                             "`baseline save --filter` brings it back into the checks"
                           : "it was broken when the baseline was saved: " + BreakageOf(*saved),
             .threshold = row.threshold};
    }
    if (names.empty()) return;
    verdict.notes.push_back("Warning: not judged until they are saved again: " +
                            FirstFew({names.begin(), names.end()}) + '.');
    const auto is_broken = [](const CaseVerdict& row) {
      return CountsAs(row.status) == ExitCode::kBroken;
    };
    if (verdict.faults.empty() && std::ranges::none_of(verdict.cases, is_broken))
      verdict.RequireSomethingCompared();
  }

  std::string Provenance() const {
    std::vector<std::string> commits;
    for (const Origin& origin : origins_) {
      if (origin.commit.empty()) continue;
      commits.push_back(
          fmt::format("{:.10}{}", origin.commit, origin.is_dirty ? " with edits" : ""));
    }
    return fmt::format("The baseline is {}, saved on {:.10} at {}.", path_.string(),
                       stored_.setup().date,
                       commits.empty() ? "no commit" : "commit " + FirstFew(commits));
  }

  Verdict ByStoredFigures() const {
    const auto [document, loaded] = MeasureAndLog(suite_, options_.processes, policy_.filter);
    RequireUpToDate(suite_, loaded);
    const Results fresh = Results::FromJson(document, suite_.program);
    return CompareStored(stored_, fresh, policy_,
                         {options_.gate.allow_other_device, /*demands_base=*/true});
  }

  Verdict Live(const std::vector<Base>& bases) {
    GateOutcome total{.verdict = today_, .is_same_code = true};
    std::vector<LoadedFiles> loaded(bases.size());
    bool are_genuine = true;
    GateOptions part = options_.gate;
    part.parts = part.budget_shares = bases.size();
    // The oldest goes last and gets what is left of the budget, since it tends to serve most cases.
    for (size_t i = bases.size(); i-- > 0;) {
      part.budget = (options_.gate.budget - total.time) / (i + 1);
      part.holds = [&](const std::string& name) {
        size_t owner = bases.size() - 1;
        while (owner > 0 && !bases[owner].cases.contains(name)) --owner;
        return owner == i;
      };
      GateOutcome outcome = GateLive(bases[i].suite, suite_, policy_, part);
      RequireUpToDate(suite_, outcome.loaded[1]);
      if (bases[i].recovered) RequireSeparateBuilds(bases[i].suite, suite_, outcome.loaded);
      loaded[i] = outcome.loaded[0];
      NoteWhatBothSidesLoad(bases[i], outcome, total.verdict);
      // With another driver, the stored figures judge for themselves.
      if (bases[i].recovered && shared_change_.empty())
        are_genuine &= HoldToStoredFigures(bases[i].suite, stored_, outcome.verdict);
      total.Add(outcome);
    }
    if (are_genuine) KeepRecovered(bases, loaded, path_);
    const bool is_kept =
        std::ranges::all_of(bases, [](const Base& base) { return base.kept.has_value(); });
    total.is_same_code &= shared_change_.empty();
    Verdict verdict = total.Described();
    verdict.method =
        (is_kept ? "Against the kept suite. " : "Against the baseline's code from git. ") +
        verdict.method;
    return verdict;
  }

  // A live gate cannot see a change in that.
  void NoteWhatBothSidesLoad(const Base& base, const GateOutcome& outcome, Verdict& verdict) {
    const LoadedFiles& loaded = outcome.loaded[0];
    Setup base_today = today_.next;
    if (!stored_.setup().libraries.empty()) base_today.libraries = loaded.LibraryHashes();
    const std::vector<std::string> libraries = ChangedLibraries(stored_.setup(), base_today);
    if (DriversDiffer(today_.base, today_.next) ||
        today_.base.environment != today_.next.environment) {
      shared_change_ = "A driver slows both builds alike";
    } else if (!libraries.empty()) {
      shared_change_ = fmt::format(
          "Both builds load {}, which changed since the baseline was saved", FirstFew(libraries));
    }
    if (base.recovered) {
      base.recovered->worktree->RequireOwnFiles(loaded, outcome.loaded[1], outcome.HasBaseFailed());
      is_base_doubtful_ |= !base.recovered->is_confirmed;
      verdict.notes.push_back(fmt::format(
          "Its code was recovered from commit {:.10}{}{}.", base.recovered->commit,
          base.recovered->has_later_edits ? " with the edits that it was saved with" : "",
          base.recovered->is_confirmed
              ? ""
              : ", which brought the baseline. That cannot be confirmed, so a case "
                "that is slower by the stored figures fails too. Outputs are held to that "
                "commit's"));
      return;
    }
    for (const std::filesystem::path& file : loaded.data) {
      if (!base.kept->Covers(file))
        shared_change_ = fmt::format(
            "The kept build reads {} as it is today, having no copy of its own", file.string());
    }
  }

  void NoteDrift(Verdict& verdict) const {
    double sum = 0;
    double count = 0;
    for (const CaseVerdict& row : verdict.cases) {
      const CaseResult* saved = stored_.Find(row.was.empty() ? row.name : row.was);
      const double then = saved == nullptr ? 0 : saved->Figure(row.metric.name).value_or(0);
      if (!row.change || !row.base || then <= 0 || verdict.IsTotal(row)) continue;
      if (saved->Figure(counters::kMedian).value_or(kLongEnoughNs) < kLongEnoughNs) continue;
      sum += row.metric.Sign() * std::log(*row.base / then);
      ++count;
    }
    if (count == 0 || sum / count <= std::log1p(policy_.threshold)) return;
    verdict.notes.push_back(
        fmt::format("The kept build is itself {:.0f}% slower today than its stored figures. A live "
                    "gate cannot see what slows both builds alike.",
                    100 * std::expm1(sum / count)));
  }

  // A case that the baseline measured, and that its code cannot run today.
  bool HasLostItsBase(const CaseVerdict& row) const {
    const CaseResult* saved = stored_.Find(row.name);
    const bool ran_without_base = !row.base && (row.status >= Status::kFixed || row.lacks_base);
    return ran_without_base && !row.share && saved != nullptr && saved->Figure(row.metric.name);
  }

  void ConsultStoredFigures(Verdict& verdict) const {
    const auto needs_them = [&](const CaseVerdict& row) {
      return !shared_change_.empty() || is_base_doubtful_ || HasLostItsBase(row);
    };
    if (std::ranges::none_of(verdict.cases, needs_them)) return;
    const Verdict stored = ByStoredFigures();
    for (CaseVerdict& row : verdict.cases) {
      const auto second = std::ranges::find_if(stored.cases, [&](const CaseVerdict& other) {
        return other.name == row.name && other.metric.name == row.metric.name;
      });
      if (second == stored.cases.end() || !needs_them(row)) continue;
      const bool counts = second->status == Status::kSlower ||
                          (!shared_change_.empty() && CountsAs(second->status) != ExitCode::kPass);
      if (!(counts && second->status < row.status) && !HasLostItsBase(row)) continue;
      const std::string why =
          fmt::format("by the stored figures; {} against the kept build", NameOf(row.status));
      row = *second;
      row.reason += (row.reason.empty() ? "" : "; ") + why;
    }
    if (!shared_change_.empty())
      verdict.notes.push_back(
          shared_change_ +
          ", so the stored figures count too. Saving the baseline again ends that.");
  }

  std::filesystem::path path_;
  Results stored_;
  std::vector<Origin> origins_;
  Suite suite_;
  Listing listing_;
  const Policy& policy_;
  const CheckOptions& options_;
  Verdict today_;  // the two setups, with no cases
  std::string shared_change_;
  bool is_base_doubtful_ = false;
};

}  // namespace

Verdict CheckBaseline(const Suite& suite, const std::filesystem::path& baseline,
                      const Policy& policy, const CheckOptions& options) {
  const Json saved = ReadResultJson(baseline);
  RequireSameArguments(suite, saved, baseline);
  Verdict verdict = BaselineCheck(suite, saved, baseline, policy, options).Run();
  if (saved["context"].value(kInputDigest, "") != DigestOfInput())
    throw UsageError(baseline.string() +
                     " was saved with another standard input. Give the same, or save it again");
  const std::vector<std::string>& recorded = verdict.base.arguments;
  if (HasFlag(recorded, "--benchmark_filter") || HasFlag(recorded, "--shard")) {
    verdict.notes.push_back(fmt::format(
        "The baseline covers part of the suite: it was saved with {}. Delete it to start anew.",
        ShellLine(SuiteArguments::Of(recorded, verdict.base.is_of_clgate_suite()).known)));
  }
  return verdict;
}

}  // namespace clgate
