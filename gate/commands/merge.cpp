#include "gate/judge/merge.hpp"

#include <algorithm>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/commands/verdict_outputs.hpp"
#include "gate/outputs/outputs.hpp"

namespace clgate::commands {

ExitCode Merge(CommandLine& line) {
  std::vector<std::string> files;
  std::optional<int> expected;
  VerdictOutputs outputs;
  line.AddTexts("VERDICT!", "Files written by --json", files);
  line.AddCount("--expect", "Fewer verdicts than this are broken", expected);
  outputs.Declare(line);
  line.Parse();

  outputs.RequireWritable();
  std::vector<Verdict> parts;
  std::ranges::transform(files, std::back_inserter(parts), ReadVerdict);
  return outputs.Publish(MergeShards(parts, static_cast<size_t>(expected.value_or(0))));
}

}  // namespace clgate::commands
