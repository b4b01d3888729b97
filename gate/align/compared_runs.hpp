#pragma once

#include "gate/align/commands_replay.hpp"
#include "gate/model/policy.hpp"

namespace clgate {

// The base's two runs and the new side's, traced by the same rules.
class ComparedRuns {
 public:
  ComparedRuns(const Recording& base, const Recording& next, const Policy& policy,
               const StartReplays& start_replays, UploadOrder order);

  const Dataflow& base() const { return base_; }
  const Dataflow& next() const { return next_; }
  // The base's second run, or the first again where it has had only one.
  const Dataflow& again() const;

  const Randomness& randomness() const { return randomness_; }
  const TraceRules& rules() const { return rules_; }
  bool have_one_thread() const;

  // Of a side's commands, on the base's random inputs.
  CommandsReplay Replay(const Dataflow& side, ReplayInputs inputs = {}) const {
    return {side, base_, randomness_, start_replays_, inputs};
  }
  // Whether a plain replay gives these downloads of the base, and so is faithful.
  bool ReplayGives(const Dataflow& side, const Downloads& wanted, double tolerance) const;

 private:
  const StartReplays& start_replays_;
  flow::Flow first_, second_, own_;
  Randomness randomness_;
  TraceRules rules_;
  Dataflow base_, next_;
  mutable std::optional<Dataflow> again_;
};

}  // namespace clgate
