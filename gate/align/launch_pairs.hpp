#pragma once

#include "gate/model/policy.hpp"
#include "gate/recording/data.hpp"
#include "gate/recording/replays.hpp"

namespace clgate {

// A kept launch of the base, and the new side's that should do the same work.
struct LaunchPair {
  LaunchRecord base, own;
  LaunchRecord timed;  // as the new side will replay it
  // Only a replay of `timed` can tell whether the edited kernel is right.
  bool needs_replay = false;
  std::optional<Problem> failure = {};  // of that replay
  bool has_other_call = false;          // the kernel is right, and the host asks it for other work
};

struct UsePair {
  size_t base, next;
  std::vector<LaunchPair> launches = {};
};

// Whether the user accepts another output from this launch.
bool IsAcceptedAsChanged(const UseRecord& use, const LaunchRecord& sample, const Policy& policy);

// Holds the new side's kept launches to the base's outputs.
class LaunchPairer {
 public:
  // `has_lone_uses` tells that a side has uses which the other lacks. The outputs of replays are
  // added to the data of `next`, which must find the base's data too.
  LaunchPairer(Recording& base, Recording& next, const Policy& policy, bool run_alike,
               bool has_lone_uses)
      : base_(base),
        next_(next),
        policy_(policy),
        run_alike_(run_alike),
        has_lone_uses_(has_lone_uses) {}

  // Takes the places of two uses. It may put the base's samples in another order.
  UsePair PairLaunches(size_t base, size_t next);

  // Replays each launch that needs it. One that fails with other values or sizes than the base's is
  // tried with those too, which tells the kernel's fault from the host's.
  void Replay(std::vector<UsePair>& pairs, const StartReplays& start_replays);

 private:
  LaunchPair HoldToBase(const UseRecord& use, LaunchRecord old, LaunchRecord own) const;

  Recording& base_;
  Recording& next_;
  const Policy& policy_;
  bool run_alike_, has_lone_uses_;
  DataComparer data_{next_, policy_.tolerance};
};

}  // namespace clgate
