#include "gate/align/launch_pairs.hpp"

#include "gate/align/counterpart.hpp"
#include "gate/align/launch_trials.hpp"
#include "gate/align/result.hpp"
#include "gate/align/sample_pairs.hpp"
#include "gate/recording/workload_text.hpp"

namespace clgate {

bool IsAcceptedAsChanged(const UseRecord& use, const LaunchRecord& sample, const Policy& policy) {
  return policy.For(CaseNameOf(use, sample)).may_be_changed ||
         policy.For(CaseNameOf(use, use.samples[0])).may_be_changed;
}

UsePair LaunchPairer::PairLaunches(size_t base, size_t next) {
  UsePair pair{base, next};
  UseRecord& old = base_.uses[base];
  const UseRecord& own = next_.uses[next];
  if (old.samples.empty() || own.samples.empty()) return pair;
  const std::vector<std::optional<size_t>> places = PairSamples(old, own, data_);
  for (size_t i = 0; i < places.size(); ++i) {
    if (const std::optional<size_t> place = places[i])
      pair.launches.push_back(HoldToBase(old, old.samples[i], own.samples[*place]));
  }
  return pair;
}

LaunchPair LaunchPairer::HoldToBase(const UseRecord& use, LaunchRecord old,
                                    LaunchRecord own) const {
  own.ordinal = old.ordinal;
  // The totals must sum the same kernels.
  if (!old.not_replayable_reason.empty()) own.not_replayable_reason = old.not_replayable_reason;
  const DataComparer data(next_, ToleranceOf(use, policy_));
  const Counterparts launches(old, own, data);
  if (!own.not_replayable_reason.empty() || IsAcceptedAsChanged(use, old, policy_) ||
      !launches.LostOutput().empty())
    return {old, own, own};
  const LaunchRecord on_base_data = launches.OnBaseData(/*takes_base_call=*/false);
  const bool is_unedited = run_alike_ && old.program.id == own.program.id;
  if (is_unedited && (old.uses_atomics || !old.check_fault.empty()) &&
      ReplayKey(on_base_data) == ReplayKey(old)) {
    // Its output may vary by chance, and the same launch needs no check.
    old.check_fault.clear();
    for (MemoryRecord& memory : old.memories) memory.is_checked = false;
    LaunchRecord same = old;
    same.replayed_ns = own.replayed_ns;
    return {old, own, same};
  }
  // Beside kernels that have come or gone, the same output from other inputs is other work.
  if (launches.HaveSameOutputs() && !HasChance(old) &&
      (is_unedited || !has_lone_uses_ || launches.HaveSameInputs()))
    return {old, own, own};
  const bool is_same_call = IsSameCall(on_base_data, old);
  if (is_unedited && !is_same_call && !HasChance(old))
    return {.base = old, .own = own, .timed = own, .has_other_call = true};
  return {old, own, on_base_data, /*needs_replay=*/!is_unedited || !is_same_call};
}

void LaunchPairer::Replay(std::vector<UsePair>& pairs, const StartReplays& start_replays) {
  std::vector<LaunchTrial> trials, retrials;
  std::vector<LaunchPair*> tried, retried;
  for (UsePair& pair : pairs) {
    const UseRecord& use = base_.uses[pair.base];
    for (LaunchPair& launch : pair.launches) {
      if (!launch.needs_replay) continue;
      trials.push_back({use.kernel, launch.base, launch.timed, {ToleranceOf(use, policy_)}});
      tried.push_back(&launch);
    }
  }
  RunTrials(trials, next_.blobs, start_replays);
  for (size_t i = 0; i < trials.size(); ++i) {
    LaunchPair& launch = *tried[i];
    launch.failure = trials[i].failure;
    launch.timed = launch.failure ? launch.own : trials[i].own;
    if (!launch.failure) continue;
    const LaunchRecord with_base_call =
        Counterparts(launch.base, launch.own, data_).OnBaseData(/*takes_base_call=*/true);
    if (ReplayKey(with_base_call) == ReplayKey(trials[i].own)) continue;
    retrials.push_back({trials[i].kernel, launch.base, with_base_call, trials[i].tolerance});
    retried.push_back(&launch);
  }
  RunTrials(retrials, next_.blobs, start_replays);
  for (size_t i = 0; i < retrials.size(); ++i) {
    retried[i]->has_other_call = !retrials[i].failure;
    if (!retrials[i].failure) retried[i]->failure.reset();
  }
}

}  // namespace clgate
