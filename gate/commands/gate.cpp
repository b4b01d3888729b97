#include <fmt/format.h>

#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/commands/verdict_outputs.hpp"
#include "gate/git/separate_builds.hpp"
#include "gate/git/source_state.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/git/worktree.hpp"
#include "gate/recording/record.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"

namespace clgate::commands {
namespace {

class GateCommand {
 public:
  explicit GateCommand(CommandLine& line) : typed_(line.invocation()) {
    line.AddText("BASE_SUITE", "The suite before the change", base_.program);
    line.AddText("NEW_SUITE", "The suite after it", next_.program);
    base_.arguments = next_.arguments = line.TakeSuiteArguments();
    line.AddText("--base-rev", "Gate the working tree against this revision", base_revision_);
    line.AddText("--merge-base", "The same, against the commit where it branched off this one",
                 branch_);
    line.AddText("--suite", "The suite in the working tree", suite_);
    build_.Declare(line);
    DeclareRequiredDevice(line, required_device_);
    record_.Declare(line);
    MachineOptions on;
    on.Declare(line, MachineOptions::Count::kSeveralOrSpread);
    DeclareEnvironment(line, "--base-env", "NAME=VALUE for the base", base_.environment);
    DeclareEnvironment(line, "--new-env", "NAME=VALUE for the new side", next_.environment);
    line.Add("--shard", "Judge the I-th of N parts, as 2/4",
             [this](const std::string& text) { options_.shard = Shard::Parse(text); });
    DeclareLiveOptions(line, options_);
    DeclareShortcuts(line, options_);
    DeclareExplaining(line, options_);
    policy_.DeclareForGate(line);
    policy_.DeclareSides(line, options_.allow_other_device);
    outputs_.Declare(line);
    line.Parse();
    base_.record = record_.For(Purpose::kBase, policy_);
    if (base_.record) base_.record->foretells_gate = true;
    next_.record = record_.For(Purpose::kNewSide, policy_);
    machines_ = on.Named();
    base_ = machines_.Bind(base_);
    next_ = machines_.Bind(next_);
  }

  ExitCode Run() {
    const bool is_of_revision = !base_revision_.empty() || !branch_.empty();
    const bool is_complete = is_of_revision
                                 ? base_.program.empty() && !suite_.empty() &&
                                       (base_revision_.empty() || branch_.empty())
                                 : !next_.program.empty() && suite_.empty() && build_.empty();
    if (!is_complete)
      throw UsageError(
          "gate takes BASE_SUITE and NEW_SUITE, or --suite with one of --base-rev and "
          "--merge-base" +
          std::string(machines_.routes.empty() ? "" : ". A command of --on needs quotes"));
    if (options_.shard.count > 1 && !record_.is_asked && HasFlag(typed_.suite_arguments, "--shard"))
      throw UsageError("give --shard before -- or after it, and not in both places");
    if (machines_.share_cases &&
        (options_.shard.count > 1 ||
         (!record_.is_asked && HasFlag(typed_.suite_arguments, "--shard"))))
      throw UsageError("--spread makes the shards itself, so leave out --shard");
    const Verdict verdict = outputs_.ExplainFailureOf(
        {base_.program, next_.program, suite_},
        [&] { return is_of_revision ? JudgeWorkingTree() : JudgeNamedSides(); }, options_.shard);
    return outputs_.Publish(AdvisedAfterGate(verdict, typed_, policy_.ConfigPath()));
  }

 private:
  Verdict JudgeNamedSides() const {
    const Policy policy = policy_.Load();
    // Both are found before either is recorded.
    const std::array found = {base_.Found(), next_.Found()};
    const Suite base = Recorded(found[0]);
    return machines_.Gate(base, Recorded(found[1]), policy, options_).verdict;
  }

  std::string MergeBase() const {
    RepositoryRoot();
    std::optional<Commit> tip = FindCommit(branch_);
    if (!tip) tip = FindCommit("refs/remotes/origin/" + branch_);
    if (!tip) {
      throw UsageError(
          fmt::format("there is no branch or revision '{}'; if it is spelt right, check out with "
                      "fetch-depth: 0",
                      branch_));
    }
    const std::optional<std::string> base = AskGit(".", {"merge-base", "HEAD", tip->id});
    if (!base)
      throw UsageError(
          fmt::format("there is no merge base with '{}'; check out with fetch-depth: 0", branch_));
    return *base;
  }

  bool AreSidesSetAlike() const { return base_.environment == next_.environment; }

  void RequireChangeSince(const std::string& commit) const {
    // Two build commands compare two ways to build one commit.
    const bool are_built_alike = build_.both.empty() || build_.base_only.empty();
    if (commit != CommitOf("HEAD") || HasUncommittedEdits() || !AreSidesSetAlike() ||
        !are_built_alike)
      return;
    throw UsageError(fmt::format(
        "{} is HEAD, and nothing is edited, so the commit would be gated against itself. Check out "
        "the change, or name the commit before it",
        branch_.empty() ? "the base" : fmt::format("the merge base with '{}'", branch_)));
  }

  Verdict JudgeWorkingTree() {
    policy_.Load();  // a mistake in the config must not wait for a build
    const std::string commit = branch_.empty() ? CommitOf(base_revision_) : MergeBase();
    RequireChangeSince(commit);
    // Before the build, which may edit files.
    options_.sources = {commit, SourceState::Capture().value_or(SourceState()).tree};
    const Worktree worktree(commit);
    const std::filesystem::path config = worktree.Counterpart(policy_.ConfigPath());
    std::optional<ConfigText> base_config;
    // A config from outside the repository has no earlier version.
    if (IsInside(config, worktree.root()))
      base_config = {std::filesystem::exists(config) ? ReadText(config) : "{}", config};
    const BaseBuild base_build = build_.ForBase(suite_);
    base_.program = base_build.suite;
    next_.program = suite_;
    const Suite base = worktree.BuildSuite(base_build.command, base_);
    const Suite next = BuildHere(build_.both, next_);
    RequireSeparateBuilds(base, next);
    const GateOutcome outcome = machines_.Gate(base, next, policy_.Load(base_config), options_);
    RequireSeparateBuilds(base, next, outcome.loaded);
    RequireUpToDate(next, outcome.loaded[1]);
    if (AreSidesSetAlike() && !base.replayed)
      worktree.RequireSomethingOfOwn(base, outcome.loaded[0]);
    worktree.RequireOwnFiles(outcome.loaded[0], outcome.loaded[1], outcome.HasBaseFailed());
    return outcome.verdict;
  }

  Invocation typed_;
  Suite base_, next_;  // as the user has named them
  std::string base_revision_, branch_, suite_, required_device_;
  BuildOptions build_;
  RecordFlags record_;
  Machines machines_;
  GateOptions options_;
  PolicyOptions policy_;
  VerdictOutputs outputs_;
};

}  // namespace

ExitCode Gate(CommandLine& line) { return GateCommand(line).Run(); }

}  // namespace clgate::commands
