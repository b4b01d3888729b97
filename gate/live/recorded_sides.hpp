#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gate/live/suite_rounds.hpp"
#include "gate/recording/alignment.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {

// What a live gate does besides, when both of its sides are recordings.
class RecordedSides {
 public:
  // Nothing for other suites. Unless someone has edited them, it aligns the two, and replaces the
  // suites with those that replay that.
  static std::optional<RecordedSides> Of(Suite& base, Suite& next, const Policy& policy);

  // What is known of the two programs before any round.
  void Describe(BothSides<Side>& sides) const;
  void Describe(Comparison& comparison) const;

  // The cases to judge: the total, and the launches. `mark_identical` gets all the launches,
  // whatever the filter, since the total needs them.
  std::vector<Pairing> PairCases(const BothSides<Listing>& listings, const Policy& policy,
                                 const std::function<void(std::vector<Pairing>&)>& mark_identical);
  std::unique_ptr<RoundSource> WithTotal(RoundSource& source) const;

  // Adds the counts that `judges` admits, the findings, and each launch's share.
  void Conclude(const Policy& policy, const std::function<bool(const std::string&)>& judges,
                Verdict& verdict) const;

  // Whether one of those needs no round.
  bool HasCount(const std::function<bool(const std::string&)>& judges) const;

 private:
  RecordedSides(Alignment alignment, bool are_aligned)
      : alignment_(std::move(alignment)), are_aligned_(are_aligned) {}

  void JudgeResult(const CasePolicy& policy, Verdict& verdict) const;
  void NoteShares(Verdict& verdict) const;
  void NoteCauses(Verdict& verdict) const;

  Alignment alignment_;
  bool are_aligned_;
  BothSides<Suite> sources_;  // which own the recordings' files
  std::vector<Pairing> launches_;
};

}  // namespace clgate
