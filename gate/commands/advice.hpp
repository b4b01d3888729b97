#pragma once

#include "gate/commands/command_line.hpp"
#include "gate/model/verdict.hpp"

namespace clgate {

// Each gives every case that did not pass the command that reruns it, and the way to accept it.
Verdict AdvisedAfterGate(const Verdict& verdict, const Invocation& typed,
                         const std::string& config);

// `save` is the command that saves the same baseline, up to its filter.
Verdict AdvisedAfterBaselineCheck(const Verdict& verdict, const Invocation& typed,
                                  const std::string& config, const std::vector<std::string>& save);

// Comparing again would measure nothing, so a rerun starts the suite that wrote the new file.
Verdict AdvisedToRunTheSuite(const Verdict& verdict);

}  // namespace clgate
