#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "gate/suites/suite.hpp"

namespace clgate {

// The name of the failed row of a process that went wrong outside any case.
inline constexpr const char* kAfterTheLastCase = "(after the last case)";

// Runs a suite in whole processes. When one dies or hangs, the case that it was in fails, and a
// new process runs the rest.
class Supervisor {
 public:
  struct Options {
    Child::Role role = Child::Role::kShown;
    std::vector<std::string> default_flags = {};
    // For a program with no time-out of its own, unless CLGATE_CASE_TIMEOUT sets it.
    std::optional<Seconds> case_timeout = {};
    std::optional<Seconds> time_left = {};
  };

  Supervisor(const Suite& suite, Options options);

  // The rows of the cases `names`; nothing if the time runs out. `are_all` says that the suite
  // selects just these by itself. Throws when the first process leaves no results.
  std::optional<Json> Run(std::vector<std::string> names, bool are_all);

  // Of the first process.
  const Json& context() const { return context_; }

  // By run name, the suite's last output before a case failed. No row holds it.
  using Logs = std::map<std::string, PrivateText>;
  const Logs& logs() const { return logs_; }

 private:
  struct ProcessRun {
    Ending ending;
    std::string fate;  // how it ended, to follow "the suite"
    PrivateText log;
    std::string results;  // with its end put back, if it was cut off
    bool was_cut_off = false;

    bool has_finished() const { return ending.succeeded() && !was_cut_off; }
  };

  std::optional<ProcessRun> Start(const std::string& filter) const;
  Json RowsOf(const ProcessRun& run, const std::vector<std::string>& names);
  Json Failure(const std::string& name, const std::string& message, const PrivateText& log);

  const Suite& suite_;
  Options options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Json context_;
  Logs logs_;
};

}  // namespace clgate
