#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/suites/suite.hpp"

namespace clgate {

// Finds the processes of a program that use OpenCL and are not recorded. The rule is that every
// process which has loaded a driver must have a ledger.
class EscapeWatch {
 public:
  // `folder` is the one that the recorder writes in.
  EscapeWatch(const Suite& program, std::filesystem::path folder);

  // Looks at the processes. Returns which has escaped and how, where that is certain already.
  std::optional<std::string> LookAt(const std::vector<pid_t>& processes);

  // The same for the whole run, once it has ended.
  std::optional<std::string> Conclude() const;

  bool HasLedger(pid_t process) const;

 private:
  std::filesystem::path folder_;
  std::set<std::string> drivers_;
  std::set<pid_t> recorded_;
  std::map<pid_t, std::string> without_ledger_;  // with a driver; by their names
  std::map<pid_t, std::chrono::steady_clock::time_point> hidden_since_;
};

}  // namespace clgate
