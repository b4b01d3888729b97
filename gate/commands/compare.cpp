#include <fmt/format.h>

#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/commands/verdict_outputs.hpp"
#include "gate/judge/stored.hpp"
#include "io/error.hpp"

namespace clgate::commands {
namespace {

// The cases that `expression` is found in, with `label` in its place.
Results FamilyIn(const Results& results, const std::string& expression, const std::string& label) {
  const Pattern family(expression);
  return results.Renamed([&](const std::string& name) -> std::optional<std::string> {
    if (!family.IsFoundIn(name)) return std::nullopt;
    return family.ReplacedIn(name, label);
  });
}

}  // namespace

ExitCode Compare(CommandLine& line) {
  std::string base_path, new_path;
  std::vector<std::string> families;
  bool allow_other_device = false;
  PolicyOptions policy_options;
  VerdictOutputs outputs;
  line.AddText("BASE!", "A result file, or a folder of them", base_path);
  line.AddText("NEW", "The same; optional with --families", new_path);
  line.AddList(
      "--families", "Pair the cases of two families, by two regexes",
      [&](const std::string& expression) { families.push_back(expression); }, /*count=*/2);
  policy_options.DeclareForGate(line);
  policy_options.DeclareSides(line, allow_other_device);
  outputs.Declare(line);
  line.Parse();
  if (new_path.empty() && families.empty())
    throw UsageError("compare takes BASE and NEW, or one file and --families");

  const Policy policy = policy_options.Load();
  outputs.RequireWritable();
  Results base = Results::Read(base_path);
  Results next = new_path.empty() ? base : Results::Read(new_path);
  if (!families.empty()) {
    const std::string label = fmt::format("[{} vs. {}]", families[0], families[1]);
    base = FamilyIn(base, families[0], label);
    next = FamilyIn(next, families[1], label);
  }
  StoredOptions options{allow_other_device};
  for (size_t side = 0; side < families.size(); ++side) {
    if ((side == 0 ? base : next).cases().empty())
      options.unmatched_families.push_back(families[side]);
  }
  const Verdict verdict = AdvisedAfterGate(CompareStored(base, next, policy, options),
                                           line.invocation(), policy_options.ConfigPath());
  return outputs.Publish(families.empty() ? AdvisedToRunTheSuite(verdict) : verdict);
}

}  // namespace clgate::commands
