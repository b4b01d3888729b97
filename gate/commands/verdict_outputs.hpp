#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "gate/commands/command_line.hpp"
#include "gate/model/verdict.hpp"

namespace clgate {

// Where a verdict goes, besides the terminal.
struct VerdictOutputs {
  std::string json, markdown, junit, html;
  bool undecided_passes = false;

  void Declare(CommandLine& line);

  // Fails now where writing would fail after the measuring.
  void RequireWritable() const;

  void Write(const Verdict& verdict) const;
  // Runs `judge` on these suites. If that throws, the files get a broken verdict on the `shard`.
  // After bad usage there is no verdict, and the Markdown file says why.
  Verdict ExplainFailureOf(const std::vector<std::filesystem::path>& suites,
                           const std::function<Verdict()>& judge, Shard shard = {}) const;

  // Prints and writes the verdict, and gives its exit code.
  ExitCode Publish(const Verdict& verdict) const;
};

}  // namespace clgate
