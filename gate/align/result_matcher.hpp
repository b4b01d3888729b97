#pragma once

#include "gate/align/commands_replay.hpp"
#include "gate/align/dataflow.hpp"
#include "gate/align/download_match.hpp"
#include "gate/recording/replays.hpp"

namespace clgate {

// Matches two programs' downloads within the tolerance that their difference calls for.
class ResultMatcher {
 public:
  struct Rules {
    FloatTolerance tolerance;
    bool may_round_otherwise;  // a kernel, its work-groups or the driver has changed
    bool is_tolerance_final;   // the user has given it to the result itself, so it never widens
    bool is_by_position;       // each download must match its own counterpart
  };

  ResultMatcher(const Dataflow& base, const Dataflow& next, const Randomness& randomness,
                const StartReplays& start_replays, Rules rules)
      : base_(base),
        next_(next),
        randomness_(randomness),
        start_replays_(start_replays),
        rules_(rules) {}

  const Rules& rules() const { return rules_; }
  // Whether a match has needed more than the tolerance of one launch.
  bool is_tolerance_widened() const { return is_tolerance_widened_; }

  DownloadMatch Match(const Downloads& wanted, const Downloads& given,
                      FloatTolerance tolerance) const;

  // A result gets the tolerance of a whole program only if a kernel may round in another way, and
  // no command of the host differs before that. Then the base's own rounding noise counts too.
  DownloadMatch MatchWithinTolerance(Downloads wanted, const Downloads& given);

  // Where the base magnifies its own rounding, its downloads may be off by as much as that does.
  // Nothing if it does not.
  std::optional<DownloadMatch> MatchWithinChaos(Downloads wanted, const Downloads& given);

  // For downloads that do not match, and differ only as by rounding: the tolerance that passes them
  // all, or the type that passes the first.
  std::optional<Problem> FindRounding(const Downloads& wanted, const Downloads& given) const;

 private:
  std::optional<Mismatch> FindMismatchOfHost(const Downloads& wanted, const Downloads& given) const;
  const DownloadNoise& NoiseAt(size_t step);
  bool IsNoiseKnown(const Mismatch& mismatch);

  const Dataflow& base_;
  const Dataflow& next_;
  const Randomness& randomness_;
  const StartReplays& start_replays_;
  Rules rules_;
  std::optional<std::map<size_t, DownloadNoise>> noise_;  // by step, once it is needed
  bool is_tolerance_widened_ = false;
};

}  // namespace clgate
