#pragma once

#include <string>
#include <vector>

#include "gate/commands/options.hpp"

namespace clgate::commands {

struct ReportRequest {
  std::vector<std::string> files;  // of results or verdicts
  std::vector<Verdict> verdicts;
  std::string page, csv;
};

void DrawReport(const ReportRequest& request, const HistoryOptions& history, const Policy& policy);

}  // namespace clgate::commands
