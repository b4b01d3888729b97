#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/git/worktree.hpp"
#include "io/command_line.hpp"

namespace clgate::commands {
namespace {

class GateCommand {
 public:
  explicit GateCommand(CommandLine& line) : typed_(line.invocation()) {
    line.AddText("BASE_SUITE", "The suite before the change", base_.program);
    line.AddText("NEW_SUITE", "The suite after it", next_.program);
    base_.arguments = next_.arguments = line.TakeSuiteArguments();
    line.AddText("--base-rev", "Gate the working tree against this revision", base_revision_);
    line.AddText("--build", "The shell command that builds the suite; workload files need none",
                 build_);
    line.AddText("--suite", "Where that leaves the suite", suite_);
    DeclareEnvironment(line, "--base-env", "NAME=VALUE for the base", base_.environment);
    DeclareEnvironment(line, "--new-env", "NAME=VALUE for the new side", next_.environment);
    line.Add("--shard", "Judge the I-th of N parts, as 2/4",
             [this](const std::string& text) { shard_ = Shard::Parse(text); });
    DeclareLiveOptions(line, options_);
    policy_.DeclareForGate(line);
    policy_.DeclareSides(line, options_.allow_other_device);
    outputs_.Declare(line);
    line.Parse();
  }

  ExitCode Run() {
    const bool is_complete = base_revision_.empty()
                                 ? !next_.program.empty() && suite_.empty() && build_.empty()
                                 : base_.program.empty() && !suite_.empty();
    if (!is_complete)
      throw UsageError("gate takes BASE_SUITE and NEW_SUITE, or --base-rev, --build and --suite");
    if (shard_.count > 1 && HasFlag(typed_.suite_arguments, "--shard"))
      throw UsageError("give --shard before -- or after it, and not in both places");
    outputs_.RequireWritable();
    // Here too for a revision, since a mistake in the config must not wait for a build.
    const Policy policy = policy_.Load();
    return base_revision_.empty() ? Judge(base_.Found(), next_.Found(), policy)
                                  : JudgeWorkingTree();
  }

 private:
  ExitCode JudgeWorkingTree() {
    const Worktree worktree(CommitOf(base_revision_));
    const std::filesystem::path config = worktree.Counterpart(policy_.ConfigPath());
    std::optional<ConfigText> base_config;
    // A config from outside the repository has no earlier version.
    if (config != std::filesystem::absolute(policy_.ConfigPath()) &&
        std::filesystem::exists(config))
      base_config = {ReadText(config), config};
    base_.program = next_.program = suite_;
    const Suite base = worktree.BuildSuite(build_, base_);
    return Judge(base, BuildSuite(build_, next_), policy_.Load(base_config));
  }

  ExitCode Judge(const Suite& base, const Suite& next, const Policy& policy) {
    options_.holds = [&](const std::string& name) { return shard_.Holds(name); };
    Verdict verdict = GateLive(base, next, policy, options_).Described();
    if (shard_.count > 1) verdict.shard = shard_;
    // One shard of a small suite may well be empty. The merge asks this of them all.
    if (shard_.count == 1) verdict.RequireSomethingCompared();
    AdviseAfterGate(verdict, typed_, policy_.ConfigPath());
    return outputs_.Publish(std::move(verdict));
  }

  Invocation typed_;
  Suite base_, next_;  // as the user has named them
  std::string base_revision_, build_, suite_;
  Shard shard_;
  GateOptions options_;
  PolicyOptions policy_;
  VerdictOutputs outputs_;
};

}  // namespace

ExitCode Gate(CommandLine& line) { return GateCommand(line).Run(); }

}  // namespace clgate::commands
