#include "gate/verdict/merge.hpp"

#include "gate/commands/commands.hpp"
#include "gate/commands/judging.hpp"
#include "gate/outputs/outputs.hpp"

namespace clgate::commands {

ExitCode Merge(const Flags& flags) {
  RequireWritableOutputs(flags);
  std::vector<Verdict> parts;
  parts.reserve(flags.verdicts.size());
  for (const std::string& path : flags.verdicts) parts.push_back(ReadVerdict(path));
  return Report(MergeShards(std::move(parts)), flags);
}

}  // namespace clgate::commands
