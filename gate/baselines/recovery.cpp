#include "gate/baselines/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSaveAgain =
    "Save the baseline again, and commit it with the code that it measures";

bool IsShallow() { return AskGit(".", {"rev-parse", "--is-shallow-repository"}) == "true"; }

class Recovery {
 public:
  Recovery(const Origin& origin, fs::path baseline, const Suite& current, const BaseBuild& build)
      : origin_(origin),
        baseline_(std::move(baseline)),
        build_(build),
        wanted_(current.replayed ? current.replayed->program
                                 : Suite{.program = {},
                                         .arguments = current.arguments,
                                         .environment = current.environment,
                                         .record = current.record,
                                         .machine = current.machine,
                                         .sent = current.sent}) {
    wanted_.program = build.suite;
    if (wanted_.record) {
      wanted_.record->runs_twice = true;
      wanted_.record->foretells_gate = false;
    }
    const std::string log =
        AskGit(".", {"log", "--max-count=10", "--format=%H", "--", baseline_}).value_or("");
    for (const std::string_view commit : Split(log, '\n')) {
      if (!commit.empty()) baseline_commits_.emplace_back(commit);
    }
  }

  RecoveredCode Run() {
    std::optional<RecoveredCode> code = origin_.Id().empty() ? ByCommitAlone() : ByContent();
    if (code) return std::move(*code);
    if (IsShallow())
      throw NotRecovered(
          "this clone is shallow, and lacks its code. Fetch the history, as with fetch-depth: 0");
    throw NotRecovered(
        fmt::format("{}. {}", flaw_.empty() ? "no commit has its code" : flaw_, kSaveAgain));
  }

 private:
  // It is usually in the commit that was HEAD, or in one that brought the baseline, or just before.
  std::optional<RecoveredCode> ByContent() {
    std::vector<std::string> revisions = {origin_.commit};
    for (const std::string& commit : baseline_commits_)
      revisions.insert(revisions.end(), {commit, commit + "^"});
    revisions.emplace_back("HEAD");
    std::vector<std::string> commits;
    for (const std::string& revision : revisions) {
      const std::optional<Commit> commit = revision.empty() ? std::nullopt : FindCommit(revision);
      if (commit && std::ranges::count(commits, commit->id) == 0) commits.push_back(commit->id);
    }
    for (const std::string& commit : commits) {
      const SourceState::Rebuilt rebuilt =
          origin_.sources ? origin_.sources->RebuildFrom(commit, commits, baseline_)
                          : SourceState::Rebuilt();
      // Workload files are confirmed by what they read, whatever else the commit has.
      if (!rebuilt.flaw.empty() && origin_.inputs.empty()) {
        Note(rebuilt.flaw);
      } else if (std::optional<RecoveredCode> code =
                     Build(commit, rebuilt.changes, /*is_confirmed=*/true)) {
        return code;
      }
    }
    return std::nullopt;
  }

  // For a baseline that names only its commit, or was saved outside git.
  std::optional<RecoveredCode> ByCommitAlone() {
    const std::string last = baseline_commits_.empty() ? "" : baseline_commits_.front();
    if (WasPartlyReplacedIn(last)) {
      Note("its cases were saved at several times, and it does not tell from which code");
      return std::nullopt;
    }
    if (!origin_.commit.empty() && !origin_.is_dirty && FindCommit(origin_.commit)) {
      if (std::optional<RecoveredCode> code = Build(origin_.commit, {}, /*is_confirmed=*/true))
        return code;
    }
    // Its edits were likely committed with it. In a shallow clone, the last commit has brought all.
    const bool follows =
        !last.empty() &&
        (origin_.commit.empty() ? baseline_commits_.size() == 1 && !IsShallow()
                                : FindCommit(last + "^").value_or(Commit()).id == origin_.commit);
    const bool is_committed =
        AskGit(".", {"--no-optional-locks", "status", "--porcelain", "--", baseline_}) == "";
    if (follows && is_committed) return Build(last, {}, /*is_confirmed=*/false);
    Note("it does not tell its code, and was not committed right after it was saved");
    return std::nullopt;
  }

  // Saving some cases leaves the context as it was.
  bool WasPartlyReplacedIn(const std::string& commit) const {
    const std::string path = ":./" + fs::proximate(baseline_).string();
    const Json now = ReadResultJson(baseline_);
    return !commit.empty() &&
           std::ranges::any_of(std::array{commit, commit + "^"}, [&](const std::string& revision) {
             const Json then = Json::parse(AskGit(".", {"show", revision + path}).value_or(""),
                                           nullptr, /*allow_exceptions=*/false);
             return then.contains("context") && then != now &&
                    then["context"].value("date", "") == now["context"].value("date", "");
           });
  }

  std::optional<RecoveredCode> Build(const std::string& commit,
                                     const std::vector<TreeEntry>& changes, bool is_confirmed) {
    try {
      auto worktree = std::make_unique<Worktree>(commit, changes);
      const bool runs_files =
          Suite::NamesWorkloads(wanted_.program) || HasFlag(wanted_.arguments, "--workload");
      if (!runs_files && !wanted_.record &&
          !IsInside(worktree->Counterpart(wanted_.program), worktree->root()))
        throw NotRecovered(
            "the suite is outside the repository. Name its place in a checkout with --base-suite");
      const Suite suite = worktree->BuildSuite(build_.command, wanted_);
      if (origin_.inputs.empty() || HashOfInputs(Listing::Of(suite)) == origin_.inputs)
        return RecoveredCode{std::move(worktree), suite, commit, !changes.empty(), is_confirmed};
      Note("no commit has its workload files and their inputs as they were");
    } catch (const UsageError& error) {
      Note(error.what());
    }
    return std::nullopt;
  }

  // The first commit that was tried is the likeliest.
  void Note(const std::string& flaw) {
    if (flaw_.empty()) flaw_ = flaw;
  }

  const Origin& origin_;
  fs::path baseline_;
  const BaseBuild& build_;
  Suite wanted_;
  std::vector<std::string> baseline_commits_;  // that changed it, newest first
  std::string flaw_;
};

}  // namespace

RecoveredCode RecoverCode(const Origin& origin, const fs::path& baseline, const Suite& current,
                          const BaseBuild& build) {
  try {
    RepositoryRoot();
  } catch (const UsageError& error) {
    throw NotRecovered(
        fmt::format("git finds no repository here ({}). `baseline save` keeps a suite",
                    Trim(Split(error.what(), '\n').back())));
  }
  if (build.command.empty() && current.workloads.empty() && !current.record)
    throw NotRecovered("it must be built. Give --build the command for that");
  return Recovery(origin, baseline, current, build).Run();
}

}  // namespace clgate
