#include "gate/align/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "gate/align/counterpart.hpp"
#include "gate/align/launch_pairs.hpp"
#include "gate/align/launch_trials.hpp"
#include "gate/align/sample_pairs.hpp"
#include "gate/align/stated_types.hpp"
#include "gate/align/use_pairs.hpp"
#include "gate/recording/thinning.hpp"
#include "gate/recording/workload_text.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

constexpr const char* kByTheTotal = "its time is judged by the total";

// For a replay's own check. That has one tolerance, and integers must stay exact.
void ApplyTolerance(const Policy& policy, Recording& recording) {
  const auto is_exact = [](const MemoryRecord& memory) {
    return memory.is_checked && !ValueLayout(memory.type).has_floats();
  };
  for (UseRecord& use : recording.uses) {
    for (LaunchRecord& sample : use.samples)
      sample.tolerance =
          std::ranges::none_of(sample.memories, is_exact) ? ToleranceOf(use, policy) : 0;
  }
}

LaunchRecord WithWeight(LaunchRecord sample, double weight) {
  sample.weight = weight;
  return sample;
}

// Makes a launch a case, which counts for nothing in the total.
void PutIn(UseRecord& use, const LaunchRecord& sample) {
  const auto is_it = [&](const LaunchRecord& other) {
    return other.ordinal == sample.ordinal && !other.is_only_new;
  };
  if (std::ranges::none_of(use.samples, is_it)) use.samples.push_back(WithWeight(sample, 0));
}

// Whether the two differ in their sizes or values, though no kept launch shows it.
bool DifferInUnkeptLaunches(const UseRecord& base, const UseRecord& next) {
  return base.calls != 0 && next.calls != 0 && base.calls != next.calls &&
         base.launches == next.launches &&
         std::ranges::equal(base.samples, next.samples, IsSameCall);
}

// Only a kernel's first wrong launch is shown, so the tolerance that it suggests must pass them
// all.
void SuggestForAllLaunches(UsePair& pair) {
  std::optional<Problem> gravest;
  for (const LaunchPair& launch : pair.launches) {
    if (launch.failure &&
        (!gravest || NeededTolerance(*launch.failure) > NeededTolerance(*gravest)))
      gravest = launch.failure;
  }
  for (LaunchPair& launch : pair.launches) {
    if (gravest && launch.failure && RoundingToleranceOf(*launch.failure) > 0)
      launch.failure->passing_relative =
          RoundingToleranceOf(*gravest) > 0 ? gravest->passing_relative : "";
  }
}

class Aligner {
 public:
  Aligner(const Recording& base, const Recording& next, const Policy& policy,
          const Circumstances& circumstances)
      : base_(base),
        next_(next),
        policy_(policy),
        circumstances_(circumstances),
        result_{base, next} {
    std::ranges::copy(base.blobs.folders, std::back_inserter(result_.next.blobs.folders));
    result_.next.blobs.stored_paths.insert(base.blobs.stored_paths.begin(),
                                           base.blobs.stored_paths.end());
    for (Recording* side : {&result_.base, &result_.next}) ApplyTolerance(policy, *side);
  }

  Alignment Run() {
    result_.result = CompareResults(base_, next_, policy_, circumstances_);
    const std::vector<std::optional<size_t>> places = PairUses(base_, result_.next, data_);
    has_lone_uses_ =
        places.size() != base_.uses.size() || std::ranges::any_of(places, std::logical_not<>());
    LaunchPairer pairer(result_.base, result_.next, policy_, circumstances_.run_alike,
                        has_lone_uses_);
    std::vector<UsePair> pairs;
    for (size_t use = 0; use < places.size(); ++use) {
      if (const std::optional<size_t> place = places[use])
        pairs.push_back(pairer.PairLaunches(*place, use));
    }
    pairer.Replay(pairs, circumstances_.start_replays);
    std::erase_if(pairs, [&](const UsePair& pair) { return DoesOtherWork(pair); });
    std::ranges::for_each(pairs, SuggestForAllLaunches);
    for (const UsePair& pair : pairs) AlignUses(pair);
    if (!wrong_kernel_.empty() && result_.result.finding.status >= Status::kAccepted &&
        !policy_.For(kProgramResult).may_be_changed)
      result_.result.finding = {
          fmt::format("its data cannot tell by itself, and the kept launches of {} are wrong",
                      wrong_kernel_),
          Status::kChanged};
    ThinLoneUses(pairs);
    NoteLoneCases();
    return std::move(result_);
  }

 private:
  // A kernel may keep its name when it is fused or split, or when its range is cut into parts.
  bool DoesOtherWork(const UsePair& pair) const {
    if (pair.launches.empty()) return false;
    const ResultComparison& result = result_.result;
    const UseRecord& old = base_.uses[pair.base];
    const LaunchPair& first = pair.launches.front();
    const bool is_cut_anew = old.launches != next_.uses[pair.next].launches &&
                             old.second_launches == old.launches &&
                             first.base.global != first.own.global;
    // A right kernel that has no part in the result could as well have been dropped.
    if (!result.is_confirmed[pair.base])
      return is_cut_anew && first.has_other_call && result.bytes > 0 &&
             !result.reaches_host[pair.base];
    const bool is_reshaped =
        first.failure || !Counterparts(first.base, first.own, data_).LostOutput().empty();
    return (is_reshaped && has_lone_uses_) ||
           (is_cut_anew && (first.failure || first.has_other_call));
  }

  void AlignUses(const UsePair& pair) {
    UseRecord& old = result_.base.uses[pair.base];
    UseRecord& own = result_.next.uses[pair.next];
    own.number = old.number;
    if (pair.launches.empty()) {
      if (!old.samples.empty())
        Note(old, old.samples[0], {FirstOf(own).not_replayable_reason, Status::kMissing});
      own.samples.clear();
      return;
    }
    Weigh(old, own, pair.launches);
    // Most launches get no case, but the first that fails does.
    bool has_failed = false;
    for (const LaunchPair& launch : pair.launches) {
      const std::optional<LaunchFinding> finding = FindingOf(pair, launch);
      const bool fails = finding && finding->status < Status::kAccepted;
      if (!finding || (fails && std::exchange(has_failed, true))) continue;
      Note(old, launch.base, *finding);
      if (!fails) continue;
      if (finding->status == Status::kBroken && result_.result.rests_on_launches[pair.base])
        wrong_kernel_ = old.kernel;
      PutIn(old, launch.base);
      PutIn(own, launch.timed);
    }
    if (has_failed || IsAcceptedAsChanged(old, old.samples[0], policy_)) return;
    if (old.device != own.device &&
        !(old.device == base_.Device() && own.device == next_.Device())) {
      Note(old, old.samples[0],
           {fmt::format("it ran on {}, and runs on {} now", old.device, own.device),
            Status::kChanged});
    } else if (!result_.result.reaches_host[pair.base] &&
               DifferInUnkeptLaunches(base_.uses[pair.base], next_.uses[pair.next])) {
      Note(old, old.samples[0],
           {"launches that were not kept have other sizes or values than in the base, and no "
            "download shows their output",
            Status::kChanged});
    }
  }

  std::optional<LaunchFinding> FindingOf(const UsePair& pair, const LaunchPair& launch) const {
    const auto& [old, own, timed, needs_replay, failure, has_other_call] = launch;
    if (own.is_replay_wrong)
      return {{own.not_replayable_reason, Status::kBroken, false, {{Problem::Kind::kWrongOutput}}}};
    if (!own.not_replayable_reason.empty())
      return {{"it cannot be replayed now: " + own.not_replayable_reason, Status::kMissing}};
    if (IsAcceptedAsChanged(base_.uses[pair.base], old, policy_))
      return {{"its output is not held to the base's, since it is accepted as changed",
               Status::kAccepted}};
    const Counterparts launches(old, own, data_);
    const std::string lost = launches.LostOutput();
    if (!failure && !has_other_call && lost.empty()) {
      const bool is_unchecked = std::ranges::none_of(timed.memories, &MemoryRecord::is_checked) &&
                                ReplayKey(timed) == ReplayKey(old);
      return is_unchecked && circumstances_.run_alike
                 ? std::optional(LaunchFinding{"", Status::kSkipped, /*is_identical=*/true})
                 : std::nullopt;
    }
    // A buffer that only kernels read is right when all that depends on it is. The looser tolerance
    // of a whole program excuses only a kernel that lays its output out in another way.
    const ResultComparison& result = result_.result;
    const bool is_close =
        result.is_within_launch_tolerance || !failure || !launches.HaveSameShape();
    if (result.is_confirmed[pair.base] && is_close &&
        (!failure || failure->kind == Problem::Kind::kWrongOutput))
      return {{"its output is not the base's, but all the results that depend on it match"}};
    if (failure)
      return {{Worded(*failure, Audience::kUserOfRecording), Status::kBroken, false, failure}};
    // The kernel is right. The result takes the blame where it depends on this launch and fails.
    if (result.reaches_host[pair.base] && result.finding.status <= Status::kAccepted)
      return std::nullopt;
    return {
        {lost.empty()
             ? "the host gives it other values or sizes, and no download shows that its output is "
               "right"
             : fmt::format("the base writes the buffer '{}', and it has none of that size", lost),
         Status::kChanged}};
  }

  void Weigh(UseRecord& old, UseRecord& own, const std::vector<LaunchPair>& launches) const {
    if (!IsLaunchedAsOften(old, own)) {
      // Each side then has samples of its own, and only the first go together.
      Thin(old);
      Thin(own);
      old.samples[0] = WithWeight(launches[0].base, old.samples[0].weight);
      own.samples[0] = WithWeight(launches[0].timed, own.samples[0].weight);
      for (size_t i = 1; i < own.samples.size(); ++i) own.samples[i].is_only_new = true;
      return;
    }
    for (size_t i = old.samples.size(); i-- > 0;) {
      const auto is_it = [&](const LaunchPair& launch) {
        return launch.base.ordinal == old.samples[i].ordinal;
      };
      if (std::ranges::none_of(launches, is_it)) Drop(old, i);
    }
    own.launches = old.launches;
    own.samples.clear();
    for (size_t i = 0; i < launches.size(); ++i) {
      old.samples[i] = WithWeight(launches[i].base, old.samples[i].weight);
      own.samples.push_back(WithWeight(launches[i].timed, old.samples[i].weight));
    }
    ThinTogether(old, own, [&](const LaunchRecord& sample) {
      return policy_.Names(CaseNameOf(old, sample));
    });
  }

  void Note(const UseRecord& use, const LaunchRecord& sample, LaunchFinding finding) {
    result_.findings[CaseNameOf(use, sample)] = std::move(finding);
  }

  // A use that only the new side has is numbered after the base's.
  void ThinLoneUses(const std::vector<UsePair>& pairs) {
    std::map<std::string, uint64_t> last_numbers;
    for (size_t place = 0; place < base_.uses.size(); ++place) {
      UseRecord& use = result_.base.uses[place];
      last_numbers[use.kernel] = std::max(last_numbers[use.kernel], use.number);
      if (std::ranges::count(pairs, place, &UsePair::base) > 0) continue;
      Thin(use);
      if (result_.result.bytes > 0 || use.samples.empty() ||
          IsAcceptedAsChanged(use, use.samples[0], policy_) ||
          policy_.For(CaseNameOf(use, use.samples[0])).may_be_removed)
        continue;
      Note(use, use.samples[0],
           {"it is gone, and no download shows that the program still computes its output",
            Status::kChanged});
    }
    for (size_t place = 0; place < next_.uses.size(); ++place) {
      UseRecord& use = result_.next.uses[place];
      if (std::ranges::count(pairs, place, &UsePair::next) > 0) continue;
      Thin(use);
      use.number = ++last_numbers[use.kernel];
    }
  }

  void NoteLoneCases() {
    const std::map<std::string, double> before = result_.base.Weights();
    const std::map<std::string, double> after = result_.next.Weights();
    std::erase_if(result_.findings,
                  [&](const auto& entry) { return !before.contains(entry.first); });
    for (const auto& [one, other] : {std::pair{&before, &after}, {&after, &before}}) {
      for (const auto& [name, weight] : *one) {
        if (!other->contains(name)) result_.findings.try_emplace(name, LaunchFinding{kByTheTotal});
      }
    }
  }

  const Recording& base_;
  const Recording& next_;
  const Policy& policy_;
  const Circumstances& circumstances_;
  Alignment result_;
  DataComparer data_{result_.next, policy_.tolerance};
  bool has_lone_uses_ = false;  // that only one side has
  std::string wrong_kernel_;    // one on whose kept launches the result rests
};

}  // namespace

Alignment Align(const Recording& base, const Recording& next, const Policy& policy,
                const Circumstances& circumstances) {
  return Aligner(WithStatedTypes(base, policy), WithStatedTypes(next, policy), policy,
                 circumstances)
      .Run();
}

}  // namespace clgate
