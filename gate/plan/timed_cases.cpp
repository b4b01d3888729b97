#include "gate/plan/timed_cases.hpp"

#include <fmt/format.h>

#include "gate/git/separate_builds.hpp"
#include "gate/recording/record.hpp"
#include "gate/timing/timed_run.hpp"

namespace clgate {

namespace {

std::string WhyNotTimed(const BothSides<Suite>& suites) {
  if (ProgramBehind(suites[0]) == nullptr)
    return "the base's program cannot be run, and only its recording is left. Save the baseline "
           "again";
  const std::optional<std::filesystem::path> file = FindOverwrittenFile(suites[0], suites[1]);
  if (!file) return "";
  return fmt::format(
      "both builds write {}, so only one side's program is left to run. Make the build write into "
      "its own checkout, by a relative path",
      file->filename().string());
}

}  // namespace

std::vector<Pairing> PairTimedCases(const BothSides<Suite>& suites, const Policy& policy,
                                    bool proven_same) {
  std::vector<Pairing> cases;
  const Suite* const program = ProgramBehind(suites[1]);
  if (program == nullptr) return cases;
  const std::string hindrance = proven_same ? "" : WhyNotTimed(suites);
  for (const auto& [name, metrics] : TimedCasesOf(*program)) {
    const ListedCase listed{name, name};
    Pairing pairing{name, policy.For(name), listed, listed};
    pairing.is_identical = proven_same;
    pairing.program_metrics = metrics;
    if (!hindrance.empty()) pairing.finding = {"not compared: " + hindrance, Status::kUndecided};
    if (policy.filter.Admits(name)) cases.push_back(std::move(pairing));
  }
  return cases;
}

}  // namespace clgate
