#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gate/baselines/check.hpp"
#include "gate/commands/options.hpp"
#include "gate/commands/verdict_outputs.hpp"

namespace clgate {

// What the commands that use a baseline take alike.
struct BaselineOptions {
  SuiteOption suite;
  std::optional<std::string> folder;
  std::optional<std::string> machine;
  std::optional<int> processes;
  bool allows_broken = false;
  PolicyOptions policy;

  void Declare(CommandLine& line, MachineOptions::Count machines);
  std::filesystem::path PathFor(const Suite& found) const;
};

// `baseline check`, which is also the first step of `check`.
struct BaselineCheckCommand : BaselineOptions {
  BuildOptions build;
  CheckOptions check;
  bool saves_if_missing = false;
  VerdictOutputs outputs;
  std::optional<Suite> found;  // once Run has got that far

  struct Result {
    Verdict verdict;
    ExitCode code;
  };

  void Declare(CommandLine& line, MachineOptions::Count machines);

  // Prints and writes the verdict too.
  Result Run(const Invocation& typed);

 private:
  Verdict Judge(const Invocation& typed);
  // It may save the machine's first baseline instead.
  Verdict JudgeOnItsMachine(const Suite& bound, const GateOptions& gate,
                            const Invocation& typed) const;
};

}  // namespace clgate
