#include "gate/commands/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "io/command_line.hpp"

namespace clgate {
namespace {

std::string OnlyCase(const CaseVerdict& row) { return "^" + Pattern::Literal(row.name) + "$"; }

std::string Filtered(std::vector<std::string> words, const std::string& filter,
                     const Invocation& typed) {
  words.insert(words.end(), {"--filter", filter});
  if (!typed.suite_arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), typed.suite_arguments.begin(), typed.suite_arguments.end());
  return ShellLine(words);
}

std::string SameCommand(const CaseVerdict& row, const Invocation& typed) {
  return Filtered(WithoutFlags(typed.words, {"--filter", "--shard", "--json", "--markdown",
                                             "--junit", "--html"}),
                  OnlyCase(row), typed);
}

bool CanBeAccepted(Status status) {
  return status == Status::kSlower || status == Status::kMissing || status == Status::kChanged;
}

std::string ConfigEntry(const CaseVerdict& row, double threshold, const std::string& config) {
  if (!CanBeAccepted(row.status)) return "";
  std::string allowance =
      row.status == Status::kMissing ? R"("removed": true)" : R"("changed": true)";
  if (row.status == Status::kSlower) {
    // The interval's worse end and a threshold more, so that the next run passes too.
    CaseVerdict worst = row;
    if (row.interval)
      worst.change =
          row.metric.better == Direction::kHigher ? row.interval->low : row.interval->high;
    allowance = fmt::format(R"("slower": "{:.0f}%")",
                            std::ceil(100 * std::expm1(worst.Slowdown() + std::log1p(threshold))));
  }
  return fmt::format(R"(add {{"case": {}, {}}} to "accept" in {})",
                     JsonLine(Pattern::Literal(row.name)), allowance, config);
}

}  // namespace

void AdviseAfterGate(Verdict& verdict, const Invocation& typed, const std::string& config) {
  for (CaseVerdict& row : verdict.cases) {
    if (CountsAs(row.status) == ExitCode::kPass) continue;
    row.rerun = SameCommand(row, typed);
    row.accept = ConfigEntry(row, verdict.threshold, config);
  }
}

void AdviseAfterBaselineCheck(Verdict& verdict, const Invocation& typed, const std::string& config,
                              const std::vector<std::string>& save) {
  AdviseAfterGate(verdict, typed, config);
  if (std::ranges::count(verdict.cases, Status::kAdded, &CaseVerdict::status) > 0) {
    verdict.notes.push_back("Added cases are not timed against anything until they are saved: " +
                            Filtered(save, "REGEX", typed));
  }
  // One baseline cannot hold figures from two drivers or methods.
  const bool can_mix = SetupNotes(verdict.base, verdict.next).empty() &&
                       MethodDifference(verdict.base, verdict.next).empty();
  for (CaseVerdict& row : verdict.cases) {
    if (CanBeAccepted(row.status))
      row.accept = Filtered(save, can_mix ? OnlyCase(row) : "all", typed);
  }
  if (can_mix && std::ranges::count_if(verdict.cases, CanBeAccepted, &CaseVerdict::status) > 1)
    verdict.notes.emplace_back("To accept every case at once, save with --filter all.");
}

void AdviseToRunTheSuite(Verdict& verdict) {
  if (verdict.next.executable.empty()) return;
  for (CaseVerdict& row : verdict.cases) {
    if (row.rerun.empty()) continue;
    std::vector<std::string> words = WithoutFlags(verdict.next.arguments, {"--benchmark_filter"});
    words.insert(words.begin(), verdict.next.executable);
    words.push_back("--benchmark_filter=^" + Pattern::Literal(row.name) + "(/|$)");
    row.rerun = ShellLine(words);
  }
}

}  // namespace clgate
