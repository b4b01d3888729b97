#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gate/baselines/recovery.hpp"
#include "gate/commands/command_line.hpp"
#include "gate/commands/machine_options.hpp"
#include "gate/history/run.hpp"
#include "gate/plan/config.hpp"

// Groups of options that several commands take. Each is filled in when its command line is parsed.
namespace clgate {

// What a suite is wanted for.
enum class Purpose { kBase, kNewSide };

struct PolicyOptions;

struct RecordFlags {
  bool is_asked = false;
  RecordOptions options;

  void Declare(CommandLine& line);
  void DeclareLimits(CommandLine& line);

  // Nothing without --record. The figures are those of the flags and of the policy's config.
  std::optional<RecordOptions> For(Purpose purpose, const PolicyOptions& policy) const;
};

struct SuiteOption {
  std::string name;
  std::vector<std::string> arguments;
  std::string required_device;
  RecordFlags record;
  MachineOptions on;

  void Declare(CommandLine& line, MachineOptions::Count machines = MachineOptions::Count::kOne);

  // With --record, each call runs the program. With --on, the suite is bound to the first machine.
  Suite Find(Purpose purpose, const PolicyOptions& policy) const;
  // The same for a suite that is to stand for the working tree's sources. It is built first, or
  // with no `build` command must be newer than they are.
  Suite BuildAndFind(const std::string& build, Purpose purpose, const PolicyOptions& policy) const;
};

struct PolicyOptions {
  std::optional<double> threshold;
  std::optional<double> least_coverage;
  double tolerance = 0;
  std::vector<Metric> metrics;
  Filter filter;
  std::filesystem::path config;       // none for the default
  std::filesystem::path base_config;  // outranks one that the command finds for itself

  void DeclareForGate(CommandLine& line);
  void DeclareForHistory(CommandLine& line);
  void DeclareConfig(CommandLine& line, const std::string& use);
  void DeclareFilter(CommandLine& line, const std::string& use);

  // What a command needs to compare two sides that the user has named.
  void DeclareSides(CommandLine& line, bool& allow_other_device);

  // Whether or not the default one exists.
  std::filesystem::path ConfigPath() const { return config.empty() ? kConfigName : config; }
  std::optional<ConfigText> ReadConfig() const;

  // The config's policy, with the flags on top.
  Policy Load(std::optional<ConfigText> found_base_config = {}) const;
};

// How the suite is built, where a base comes from git.
struct BuildOptions {
  std::string both;       // the command for the base and the working tree
  std::string base_only;  // outranks it for the base
  std::string base_suite;

  void Declare(CommandLine& line);
  bool empty() const { return both.empty() && base_only.empty() && base_suite.empty(); }
  BaseBuild ForBase(const std::string& suite) const;
};

struct HistoryOptions {
  std::string folder = "results/history";
  std::optional<std::string> machine;

  // With no `machine_help`, the command takes no --machine.
  void Declare(CommandLine& line, const std::string& machine_help = "");
  HistoryRun RunOf(const Results& results) const;
};

// For a command that builds only the working tree.
void DeclareBuild(CommandLine& line, std::string& command);

// It takes effect at once, through the variable that every suite reads.
void DeclareRequiredDevice(CommandLine& line, std::string& device);

void DeclareLiveOptions(CommandLine& line, LiveOptions& options);
// Which cases a gate may leave untimed.
void DeclareShortcuts(CommandLine& line, GateOptions& options);
// For a command that shows its verdict.
void DeclareExplaining(CommandLine& line, GateOptions& options);
void DeclareProcesses(CommandLine& line, std::optional<int>& processes);
void DeclareEnvironment(CommandLine& line, const std::string& name, const std::string& help,
                        Environment& environment);

}  // namespace clgate
