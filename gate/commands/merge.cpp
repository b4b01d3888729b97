#include "gate/verdict/merge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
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
  std::vector<Verdict> parts(files.size());
  std::ranges::transform(files, parts.begin(), ReadVerdict);
  Verdict verdict = MergeShards(std::move(parts));
  // A machine that lost all its shards leaves no gap among them.
  if (std::ssize(files) < expected.value_or(0))
    verdict.faults.push_back(
        fmt::format("Only {} of {} verdicts arrived.", files.size(), *expected));
  return outputs.Publish(std::move(verdict));
}

}  // namespace clgate::commands
