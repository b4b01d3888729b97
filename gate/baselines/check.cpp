#include "gate/baselines/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/bases.hpp"
#include "gate/baselines/rebuilt_base.hpp"
#include "gate/baselines/save.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "gate/runs/measurement.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/verdict/baseline_rules.hpp"
#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/merge.hpp"
#include "gate/verdict/stored.hpp"
#include "io/arguments.hpp"
#include "io/text.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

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
    SkipKnownBreakage(stored_, verdict);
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
    NoteDrift(stored_, verdict);
    if (NeedsStoredFigures(stored_, doubts_, verdict))
      AddSecondOpinion(stored_, doubts_, ByStoredFigures(), verdict);
    verdict.RequireSomethingCompared();
    return verdict;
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
      if (bases[i].recovered && doubts_.shared_change.empty())
        are_genuine &= HoldToStoredFigures(bases[i].suite, stored_, outcome.verdict);
      total.Add(outcome);
    }
    if (are_genuine) KeepRecovered(bases, loaded, path_);
    const bool is_kept =
        std::ranges::all_of(bases, [](const Base& base) { return base.kept.has_value(); });
    total.is_same_code &= doubts_.shared_change.empty();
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
      doubts_.shared_change = "A driver slows both builds alike";
    } else if (!libraries.empty()) {
      doubts_.shared_change = fmt::format(
          "Both builds load {}, which changed since the baseline was saved", FirstFew(libraries));
    }
    if (base.recovered) {
      base.recovered->worktree->RequireOwnFiles(loaded, outcome.loaded[1], outcome.HasBaseFailed());
      doubts_.is_base_doubtful |= !base.recovered->is_confirmed;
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
        doubts_.shared_change = fmt::format(
            "The kept build reads {} as it is today, having no copy of its own", file.string());
    }
  }

  std::filesystem::path path_;
  Results stored_;
  std::vector<Origin> origins_;
  Suite suite_;
  Listing listing_;
  const Policy& policy_;
  const CheckOptions& options_;
  Verdict today_;  // the two setups, with no cases
  LiveDoubts doubts_;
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
