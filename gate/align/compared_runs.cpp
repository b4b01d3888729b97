#include "gate/align/compared_runs.hpp"

#include <algorithm>

#include "gate/align/download_match.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

bool IsAccepted(const UseRecord& use, const Policy& policy) {
  return std::ranges::any_of(use.samples, [&](const LaunchRecord& sample) {
    const CasePolicy own = policy.For(CaseNameOf(use, sample));
    return own.may_be_changed || own.may_be_removed;
  });
}

// A kernel's errors reach its downloads, so they get its tolerance, unless the result has its own.
double ToleranceOfDownloads(const UseRecord& use, const Policy& policy) {
  const bool has_own = policy.For(kProgramResult).tolerance != policy.tolerance;
  return has_own ? 0 : policy.For(CaseNameOf(use, {})).tolerance;
}

bool HasOneThread(const flow::Flow& flow) {
  std::set<uint64_t> threads;
  for (size_t i = 0; i < flow.size(); ++i) threads.insert(flow[i].thread);
  threads.erase(0);
  return threads.size() <= 1;
}

std::set<KernelCode> Shared(const std::set<KernelCode>& base, const std::set<KernelCode>& next) {
  std::set<KernelCode> shared;
  std::ranges::set_intersection(base, next, std::inserter(shared, shared.end()));
  return shared;
}

std::set<std::string> SampledKernels(const Recording& base, const Recording& next) {
  std::set<std::string> kernels;
  for (const Recording* side : {&base, &next}) {
    for (const UseRecord& use : side->uses) {
      if (use.samples.size() < use.launches) kernels.insert(use.kernel);
    }
  }
  return kernels;
}

}  // namespace

ComparedRuns::ComparedRuns(const Recording& base, const Recording& next, const Policy& policy,
                           const StartReplays& start_replays, UploadOrder order)
    : start_replays_(start_replays),
      first_(OpenFlow(base, base.flows)),
      second_(OpenFlow(base, base.second_flows)),
      own_(OpenFlow(next, next.flows)),
      randomness_(base, first_, second_, own_, order),
      rules_{randomness_, Shared(KernelsOf(first_, base), KernelsOf(own_, next)),
             [&policy](const UseRecord& use) { return IsAccepted(use, policy); },
             [&policy](const UseRecord& use) { return ToleranceOfDownloads(use, policy); },
             SampledKernels(base, next)},
      base_(base, first_, rules_),
      next_(next, own_, rules_) {}

const Dataflow& ComparedRuns::again() const {
  if (second_.size() == 0) return base_;
  if (!again_) again_.emplace(base_.recording(), second_, rules_);
  return *again_;
}

bool ComparedRuns::have_one_thread() const { return HasOneThread(first_) && HasOneThread(own_); }

bool ComparedRuns::ReplayGives(const Dataflow& side, const Downloads& wanted,
                               double tolerance) const {
  const CommandsReplay replay = Replay(side);
  return replay.fault().empty() &&
         !MatchDownloads(wanted, replay.downloads(), {tolerance}).mismatch;
}

}  // namespace clgate
