#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/history/changes.hpp"
#include "gate/model/verdict.hpp"
#include "gate/tune/tuning.hpp"

namespace clgate {

struct ReportContent {
  std::optional<Verdict> verdict;
  std::vector<Machine> machines = {};
  std::vector<Changes> changes = {};  // one to a machine
  std::vector<Tuning> tunings = {};
  std::optional<std::string> machine = {};  // of the verdict and the results, if the user names it
};

// One page that needs no other file. Its code is in page/, and it draws the content from JSON.
std::string ReportHtml(const ReportContent& content);

// One row for each case of each run.
std::string HistoryCsv(const std::vector<Machine>& machines);

}  // namespace clgate
