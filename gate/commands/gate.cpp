#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/judging.hpp"
#include "gate/git/worktree.hpp"
#include "io/command_line.hpp"

namespace clgate::commands {
namespace {

ExitCode GateSuites(Suite base, Suite next, const Flags& flags) {
  const Shard shard = Shard::Parse(flags.shard);
  GateOptions options = GateOptionsOf(flags);
  options.holds = [&](const std::string& name) { return shard.Holds(name); };
  Verdict verdict =
      clgate::Gate(std::move(base), std::move(next), PolicyOf(flags), options).Described();
  if (shard.count > 1) verdict.shard = shard;
  // One shard of a small suite may well be empty. The merge asks this of them all.
  if (shard.count == 1) verdict.RequireSomethingCompared();
  AdviseAfterGate(verdict, flags);
  return Report(std::move(verdict), flags);
}

ExitCode GateWorkingTree(Flags flags, const Environment& base_settings,
                         const Environment& new_settings) {
  const Worktree worktree(CommitOf(flags.base_revision));
  const std::filesystem::path base_config = worktree.Counterpart(ConfigPath(flags));
  // A config from outside the repository has no earlier version.
  const bool is_tracked = base_config != std::filesystem::absolute(ConfigPath(flags));
  if (flags.base_config.empty() && is_tracked && std::filesystem::exists(base_config)) {
    flags.base_config = base_config;
  }
  Suite base =
      worktree.BuildSuite(flags.build, {flags.suite, flags.suite_arguments, base_settings});
  Suite next = BuildSuite(flags.build, {flags.suite, flags.suite_arguments, new_settings});
  return GateSuites(std::move(base), std::move(next), flags);
}

}  // namespace

ExitCode Gate(const Flags& flags) {
  if (flags.base_revision.empty() ? flags.next.empty() : !flags.base.empty()) {
    throw UsageError("gate takes BASE_SUITE and NEW_SUITE, or --base-rev, --build and --suite");
  }
  // A mistake in these must not wait for a build.
  RequireWritableOutputs(flags);
  PolicyOf(flags);
  GateOptionsOf(flags);
  if (Shard::Parse(flags.shard).count > 1 &&
      WithoutFlags(flags.suite_arguments, {"--shard"}) != flags.suite_arguments) {
    throw UsageError("give --shard before -- or after it, and not in both places");
  }
  const Environment base_settings = EnvironmentOf(flags.base_environment);
  const Environment new_settings = EnvironmentOf(flags.new_environment);
  if (!flags.base_revision.empty()) return GateWorkingTree(flags, base_settings, new_settings);
  Suite base = Suite::Find(flags.base, flags.suite_arguments);
  Suite next = Suite::Find(flags.next, flags.suite_arguments);
  base.environment = base_settings;
  next.environment = new_settings;
  return GateSuites(std::move(base), std::move(next), flags);
}

}  // namespace clgate::commands
