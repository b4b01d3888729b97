#include "gate/align/result.hpp"

#include "gate/align/result_comparer.hpp"
#include "gate/recording/program_output.hpp"
#include "gate/recording/variation.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// The strictest reading that passes and is warranted, or else the first.
ResultComparison CompareFlows(const Recording& base, const Recording& next, const Policy& policy,
                              const Circumstances& circumstances) {
  ResultComparer strict(base, next, policy, circumstances, {});
  ResultComparison result = strict.Run();
  const auto try_reading = [&](ResultComparer::Reading reading,
                               const std::function<bool()>& is_warranted) {
    if (result.finding.status >= Status::kAccepted) return;
    ResultComparison other = ResultComparer(base, next, policy, circumstances, reading).Run();
    if (other.finding.status >= Status::kAccepted && (!is_warranted || is_warranted()))
      result = std::move(other);
  };
  if (result.finding.status >= Status::kAccepted) return result;
  const ComparedRuns& runs = strict.runs();
  if (runs.randomness().has_doubtful_order()) try_reading({.order = UploadOrder::kByPlace}, {});
  if (strict.is_by_position() && strict.CompareOutput() == OutputMatch::kSame)
    try_reading({.ignores_positions = true}, {});
  if (runs.base().launches() != runs.next().launches()) {
    try_reading({.has_open_end = true}, [&] {
      return IsWithinChance(static_cast<double>(runs.base().launches()),
                            static_cast<double>(runs.again().launches()),
                            static_cast<double>(runs.next().launches())) ||
             (circumstances.runs_for_fixed_time && circumstances.runs_for_fixed_time());
    });
  }
  return result;
}

}  // namespace

double ToleranceOf(const UseRecord& use, const Policy& policy) {
  return policy.For(CaseNameOf(use, {})).tolerance;
}

ResultComparison CompareResults(const Recording& base, const Recording& next, const Policy& policy,
                                const Circumstances& circumstances) {
  ResultComparison result{.reaches_host = std::vector<bool>(base.uses.size()),
                          .is_confirmed = std::vector<bool>(base.uses.size()),
                          .rests_on_launches = std::vector<bool>(base.uses.size())};
  if (!base.flows.empty() && !next.flows.empty()) {
    result = CompareFlows(base, next, policy, circumstances);
  } else if (base.blobs.folders == next.blobs.folders) {
    result.finding = {"both sides are one recording", Status::kSame};
  } else {
    result.finding = {
        "not compared: clgate 0.1 made one of the recordings, and logged no downloads. Record it "
        "again",
        Status::kUndecided};
  }
  if (result.finding.status < Status::kAccepted && policy.For(kProgramResult).may_be_changed)
    result.finding.status = Status::kAccepted;
  return result;
}

}  // namespace clgate
