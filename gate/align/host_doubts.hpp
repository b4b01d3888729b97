#pragma once

#include "gate/align/compared_runs.hpp"
#include "gate/align/download_match.hpp"
#include "gate/model/plan.hpp"
#include "gate/recording/program_output.hpp"

namespace clgate {

// A change in how the host holds its data. A slip and a harmless edit may both make it with the
// very same calls, so what the program puts out must decide.
struct HostDoubt {
  std::string text;       // as "it waits for fewer of its reads"
  Status without_output;  // where that tells nothing
};

// The gravest one. `used_steps` are the downloads that have matched.
std::optional<HostDoubt> FindHostDoubt(const ComparedRuns& runs, const MatchedSteps& used_steps);

// Nothing if the result stands.
std::optional<LaunchFinding> JudgeByOutput(const HostDoubt& doubt, OutputMatch output,
                                           bool has_random_inputs);

}  // namespace clgate
