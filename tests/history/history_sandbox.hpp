#pragma once

#include <fmt/format.h>

#include "tests/support/sandbox.hpp"

namespace clgate::test {

class HistorySandbox : public Sandbox {
 protected:
  // Writes runs/N.json for each time that it is asked: a day later, at commit cN.
  void AddRuns(int count, const std::map<std::string, std::vector<double>>& times,
               const nlohmann::json& context = nlohmann::json::object()) {
    for (int i = 0; i < count; ++i, ++runs_) {
      nlohmann::json whole = {
          {"device", "Chip"},
          {"cpu_model", "Host"},
          {"driver", "1.0"},
          {"commit", fmt::format("c{}", runs_)},
          {"date", fmt::format("2026-{:02}-{:02}", 1 + runs_ / 28, 1 + runs_ % 28)}};
      whole.update(context);
      WriteTimes(fmt::format("runs/{}.json", runs_), times, whole);
    }
  }

  // Stores them all, and lists the steps in s.json.
  Finished Steps() const {
    return Shell("clgate history add runs/* >/dev/null && clgate history steps --json s.json");
  }

  std::string StoredFiles() const { return Shell("find results -type f | sort").output; }

 private:
  int runs_ = 0;
};

}  // namespace clgate::test
