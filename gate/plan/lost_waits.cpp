#include "gate/plan/lost_waits.hpp"

#include <algorithm>

#include "gate/recording/record.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

// What goes wrong then, or "".
std::string FaultWithLateTransfers(Suite program, const ResultAgainstBase& compare) {
  RecordOptions& options = program.record.value();
  options.delays_transfers = true;
  options.runs_twice = options.foretells_gate = false;
  try {
    const LaunchFinding finding = compare(Recorded(program)).finding;
    return finding.status == Status::kChanged ? finding.reason : "";
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace

void CheckLostWaits(Alignment& alignment, BothSides<const Suite*> programs,
                    const ResultAgainstBase& compare) {
  const Recording& base = alignment.base;
  const bool waits_less =
      alignment.next.counts[recorder::kWaits] <
      std::min(base.counts[recorder::kWaits], base.second_counts[recorder::kWaits]);
  if (!waits_less || programs[1] == nullptr || alignment.result.finding.status != Status::kSame)
    return;
  const std::string fault = FaultWithLateTransfers(*programs[1], compare);
  // A race that the base has too is not the edit's.
  if (fault.empty() ||
      (programs[0] != nullptr && !FaultWithLateTransfers(*programs[0], compare).empty()))
    return;
  alignment.result.finding = {
      "it waits less often than the base, and goes wrong when its transfers come late: " + fault,
      Status::kChanged};
  alignment.result.is_host_fault = true;
}

}  // namespace clgate
