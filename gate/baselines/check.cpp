#include "gate/baselines/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/bases.hpp"
#include "gate/baselines/rebuilt_base.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/judge/baseline_rules.hpp"
#include "gate/judge/stored.hpp"
#include "gate/remote/remote_machine.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/libraries.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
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

// A case belongs to the last base that names it, or else to the first.
CaseSet CasesOf(const std::vector<Base>& bases, size_t index) {
  std::set<std::string> later;
  for (size_t i = index + 1; i < bases.size(); ++i)
    later.insert(bases[i].cases.begin(), bases[i].cases.end());
  if (index == 0) return {later, /*is_all_others=*/true};
  CaseSet own{bases[index].cases, /*is_all_others=*/false};
  std::erase_if(own.names, [&](const std::string& name) { return later.contains(name); });
  return own;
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
        today_(CompareSetups(stored_.setup(), listing_.setup(), policy,
                             options.gate.allow_other_device)) {}

  Verdict Run() {
    if (!options_.stored_only) GateAgainstItsCode();
    notes_.push_back(Provenance());
    return JudgeAgainstBaseline(stored_, today_, evidence_, [&] { return ByStoredFigures(); })
        .With({notes_});
  }

 private:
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
    const auto [document, loaded] = MeasureOnItsMachine(suite_, options_.processes, policy_.filter);
    RequireUpToDate(suite_, loaded);
    const Results fresh = Results::FromJson(document, suite_.program);
    return CompareStored(
        stored_, fresh, policy_,
        {options_.gate.allow_other_device, /*demands_base=*/true, {}, options_.gate.parts});
  }

  void GateAgainstItsCode() {
    std::vector<Base> bases;
    try {
      bases = FindBases(path_, origins_, suite_, options_.base_build);
    } catch (const NotRecovered& error) {
      notes_.emplace_back(error.what());
      if (IsScript(suite_.program))
        notes_.emplace_back(
            "A script is never kept: give --build, or judge it live with `clgate gate`.");
      return;
    }
    std::vector<LoadedFiles> loaded(bases.size());
    Seconds time_left = options_.gate.budget;
    bool is_same_code = true;
    GateOptions part = options_.gate;
    part.parts *= part.budget_shares = bases.size();
    part.is_of_baseline = true;
    // The oldest goes last and gets what is left of the budget, since it tends to serve most cases.
    for (size_t i = bases.size(); i-- > 0;) {
      part.budget = time_left / (i + 1);
      part.cases = CasesOf(bases, i);
      const GateOutcome outcome = GateLive(bases[i].suite, suite_, policy_, part);
      RequireUpToDate(suite_, outcome.loaded[1]);
      if (bases[i].recovered) RequireSeparateBuilds(bases[i].suite, suite_, outcome.loaded);
      loaded[i] = outcome.loaded[0];
      NoteWhatBothSidesLoad(bases[i], outcome);
      // With another driver, the stored figures judge for themselves.
      if (bases[i].recovered && evidence_.shared_change.empty())
        evidence_.far_off.merge(FarOffCases(bases[i].suite, stored_, outcome.verdict));
      evidence_.live.push_back(outcome.verdict);
      time_left -= outcome.time;
      is_same_code &= outcome.is_same_code || outcome.verdict->cases.empty();
    }
    if (evidence_.far_off.empty()) KeepRecovered(bases, loaded, path_);
    if (is_same_code && evidence_.shared_change.empty()) notes_.emplace_back(kSameCodeWarning);
    const bool is_kept =
        std::ranges::all_of(bases, [](const Base& base) { return base.kept.has_value(); });
    today_.method = is_kept ? "Against the kept suite." : "Against the baseline's code from git.";
  }

  // Notes the changes in what both sides load, which a live gate cannot see.
  void NoteWhatBothSidesLoad(const Base& base, const GateOutcome& outcome) {
    const LoadedFiles& loaded = outcome.loaded[0];
    Setup base_today = today_.next;
    if (!stored_.setup().libraries.empty()) base_today.libraries = loaded.LibraryHashes();
    const std::vector<std::string> libraries = ChangedLibraries(stored_.setup(), base_today);
    if (DriversDiffer(today_.base, today_.next) ||
        today_.base.environment != today_.next.environment) {
      evidence_.shared_change = "A driver slows both builds alike";
    } else if (!libraries.empty()) {
      evidence_.shared_change = fmt::format(
          "Both builds load {}, which changed since the baseline was saved", FirstFew(libraries));
    }
    if (base.recovered) {
      base.recovered->worktree->RequireOwnFiles(loaded, outcome.loaded[1], outcome.HasBaseFailed());
      evidence_.is_base_doubtful |= !base.recovered->is_confirmed;
      notes_.push_back(fmt::format(
          "Its code was recovered from commit {:.10}{}{}.", base.recovered->commit,
          base.recovered->has_later_edits ? " with the edits that it was saved with" : "",
          base.recovered->is_confirmed
              ? ""
              : ", which brought the baseline. That cannot be confirmed, so a case "
                "that is slower by the stored figures fails too. Outputs are held to that "
                "commit's"));
      return;
    }
    std::set<std::filesystem::path> of_today = loaded.far_data;
    std::ranges::remove_copy_if(loaded.data, std::inserter(of_today, of_today.end()),
                                [&](const auto& file) { return base.kept->Covers(file); });
    if (!of_today.empty())
      evidence_.shared_change =
          fmt::format("The kept build reads {} as it is today, having no copy of its own",
                      of_today.rbegin()->string());
  }

  std::filesystem::path path_;
  Results stored_;
  std::vector<Origin> origins_;
  Suite suite_;
  Listing listing_;
  const Policy& policy_;
  const CheckOptions& options_;
  Findings today_;  // the two setups, with no cases
  BaselineEvidence evidence_;
  std::vector<std::string> notes_;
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
  const std::vector<std::string>& recorded = verdict->base.arguments;
  if (!HasFlag(recorded, "--benchmark_filter") && !HasFlag(recorded, "--shard")) return verdict;
  return verdict.With({{fmt::format(
      "The baseline covers part of the suite: it was saved with {}. Delete it to start anew.",
      ShellLine(SuiteArguments::Of(recorded, verdict->base.is_of_clgate_suite()).known))}});
}

}  // namespace clgate
