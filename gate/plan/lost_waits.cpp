#include "gate/plan/lost_waits.hpp"

#include <algorithm>

#include "gate/align/stated_types.hpp"
#include "gate/recording/record.hpp"
#include "io/error.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

void CheckLostWaits(const Recording& base, const Recording& next, BothSides<const Suite*> programs,
                    const Policy& policy, const Circumstances& circumstances,
                    ResultComparison& result) {
  const bool waits_less =
      next.counts[recorder::kWaits] <
      std::min(base.counts[recorder::kWaits], base.second_counts[recorder::kWaits]);
  const CasePolicy own = policy.For(kProgramResult);
  if (!waits_less || programs[1] == nullptr || result.finding.status < Status::kAccepted ||
      own.may_be_changed || own.is_ignored || !policy.filter.Admits(kProgramResult))
    return;

  const auto try_late = [&](const Recording& side, const Suite& program) -> LaunchFinding {
    const TemporaryFolder folder;
    try {
      return CompareResults(
                 WithStatedTypes(base, policy),
                 WithStatedTypes(WithLateTransfers(side, program, folder.path()), policy), policy,
                 circumstances)
          .finding;
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      return {error.what(), Status::kUndecided};
    }
  };
  const LaunchFinding late = try_late(next, *programs[1]);
  // A race that the base has too is not the edit's.
  if (late.status >= Status::kAccepted ||
      (programs[0] != nullptr && try_late(base, *programs[0]).status <= late.status))
    return;
  result.finding = {
      "it waits less often than the base, and this goes wrong when its transfers come late: " +
          late.reason,
      programs[0] != nullptr ? late.status : Status::kUndecided};
  result.is_host_fault = true;
}

}  // namespace clgate
