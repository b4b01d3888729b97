#include "gate/verdict/program_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gate/verdict/case_rules.hpp"
#include "gate/verdict/counts.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

// A sum that lacks a launch means nothing. Where that launch has a row, it alone takes the blame.
void WithdrawIncompleteTotal(const std::string& lost_launch, Verdict& verdict) {
  const bool is_a_launch_broken = std::ranges::any_of(verdict.cases, [](const CaseVerdict& row) {
    return row.name != kDeviceTime && row.status <= Status::kMissing;
  });
  for (CaseVerdict& row : verdict.cases) {
    if (row.name != kDeviceTime) continue;
    if (!lost_launch.empty()) {
      row = {.name = row.name,
             .metric = row.metric,
             .reason = "it cannot be summed without " + lost_launch,
             .checked = true,
             .threshold = row.threshold};
    }
    if (row.status == Status::kBroken && is_a_launch_broken) row.status = Status::kSkipped;
  }
}

// The result gets a row only in a verdict that would pass. One that fails has a likelier cause.
void ReportOtherResult(Verdict& verdict) {
  constexpr const char* kOther = "the program's last download is not the base's";
  if (verdict.Code() == ExitCode::kRegression || verdict.Code() == ExitCode::kBroken)
    return verdict.notes.push_back(fmt::format("Also, {}.", kOther));
  verdict.cases.push_back(
      {.name = kProgramResult,
       .metric = Metric::Named(counters::kTotalBytes),
       .status = Status::kChanged,
       .reason =
           fmt::format("{}, though every kept launch is right. Look at the host code", kOther),
       .threshold = verdict.threshold,
       .acceptance = {.changed = true}});
}

}  // namespace

void JudgeProgram(const ProgramPlan& program, Verdict& verdict) {
  if (!program.summands.empty()) WithdrawIncompleteTotal(program.lost_launch, verdict);
  for (const auto& [pairing, base, next] : program.counts)
    AddCase(pairing, {JudgeCount(pairing, base, next)}, verdict);
  if (program.has_other_result) ReportOtherResult(verdict);
}

}  // namespace clgate
