#include "gate/suites/suite.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "protocol/exit_code.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBench = "clgate-bench";

bool IsProgram(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

bool Suite::NamesWorkloads(const fs::path& name) {
  std::error_code ignored;
  return fs::is_directory(name, ignored) ||
         Lowercase(name.extension().string()).starts_with(".json");
}

Suite Suite::Find(const std::string& name, std::vector<std::string> arguments) {
  if (std::error_code ignored; NamesWorkloads(name) && fs::exists(name, ignored)) {
    // The one that was built or installed with this program.
    const fs::path sibling = fs::canonical("/proc/self/exe").replace_filename(kBench);
    Suite suite = Find(IsProgram(sibling) ? sibling.string() : kBench, std::move(arguments));
    suite.workloads = {name};
    return suite;
  }
  const bool is_bare = name.find('/') == std::string::npos;
  if (IsProgram(name)) return {is_bare ? "./" + name : name, std::move(arguments)};
  if (const char* folders = std::getenv("PATH"); is_bare && folders != nullptr) {
    for (const std::string_view place : Split(folders, ':')) {
      const fs::path path = fs::path(place) / name;
      if (IsProgram(path)) return {path, std::move(arguments)};
    }
  }
  if (name.ends_with(".cl")) {
    throw UsageError(fmt::format("a kernel needs a workload file: run {} {}", kBench,
                                 ShellLine({"--new-workload", name})));
  }
  std::error_code ignored;
  throw UsageError(fmt::format(
      "cannot run the suite {}: {}", name,
      fs::exists(name, ignored) ? "it is not an executable file" : "there is no such file"));
}

Suite Suite::Found() const {
  if (!(record && record->shares_streams)) RequireRepeatable(arguments);
  const Suite named = Find(program, {});
  Suite found = *this;
  found.program = named.program;
  found.workloads = named.workloads;
  found.replayed = nullptr;
  found.kept_program = nullptr;
  found.listings = named.listings;
  if (record && !found.workloads.empty())
    throw UsageError(
        fmt::format("only a program can be recorded, and {} is none", program.string()));
  return found;
}

std::string Suite::Variable(const char* name) const {
  return environment.contains(name) ? environment.at(name) : EnvironmentValue(name);
}

void Suite::PrependToList(const char* name, const std::string& entry) {
  const std::string rest = Variable(name);
  environment[name] = rest.empty() ? entry : entry + ':' + rest;
}

ChildCommand Suite::With(std::vector<std::string> defaults,
                         const std::vector<std::string>& overrides) const {
  std::vector<std::string> words = std::move(defaults);
  words.insert(words.begin(), program);
  for (const fs::path& workload : workloads) words.push_back("--workload=" + workload.string());
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), overrides.begin(), overrides.end());
  ChildCommand command{words, environment, folder, /*takes_input=*/workloads.empty()};
  if (!record) command.environment[worker::kStartVariable] = JsonLine(ToJson(start));
  return command;
}

void Suite::Fail(const Ending& ending, const PrivateText& log) const {
  const std::string message = fmt::format("{} {}", program.string(), ending.Text());
  // Google Benchmark's own main exits with 1 after this message.
  const bool refused_flag =
      log.ForTerminal().find("unrecognized command-line flag") != std::string::npos;
  if (ending.exit_code == static_cast<int>(ExitCode::kUsage) || refused_flag)
    throw UsageError(message, log);
  throw Error(message, log);
}

std::string Suite::NoBenchmarkText() const {
  return fmt::format(
      "{} is not a Google Benchmark program: it does not answer --benchmark_list_tests. Name such "
      "a program, a clgate suite, or workload files. Any other OpenCL program needs --record",
      program.string());
}

}  // namespace clgate
