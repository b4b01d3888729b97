#pragma once

#include <functional>
#include <optional>

#include "gate/align/alignment.hpp"
#include "gate/model/plan.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Makes the plan of a live gate whose two sides are recordings.
class RecordedSides {
 public:
  // Nothing for other suites. Unless someone has edited them, it aligns the two, and replaces the
  // suites with those that replay that.
  static std::optional<RecordedSides> Of(Suite& base, Suite& next, const Policy& policy);

  // Puts in the two programs' coverage, and the hashes of their `code`.
  void Describe(BothSides<Side>& sides, BothSides<std::string>& code) const;

  // Every launch, whatever the filter admits, since the total needs them all.
  std::vector<Pairing> PairLaunches(const BothSides<Listing>& listings, const Policy& policy) const;

  // Adds the total, the counts and the result to a plan whose cases are those launches. Of the
  // counts and the result, it adds those that this part of the gate `holds`. The result is there
  // even if the filter leaves it out.
  void PlanProgram(const BothSides<Listing>& listings, const Policy& policy,
                   const std::function<bool(const std::string&)>& holds, GatePlan& plan) const;

  // Adds the cases that whole runs measure. Those that need no run go to the plan's program, if it
  // `holds` them. Programs that `may_be_proven_same` get no runs when nothing that they load
  // differs.
  void PlanTimedCases(const Policy& policy, bool may_be_proven_same,
                      const std::function<bool(const std::string&)>& holds, GatePlan& plan) const;

  // Whether its time is judged and its result has matched, so that no launch needs a replay.
  bool IsJudgedWhole(const Policy& policy) const;

  // The two programs. Either is null where the side is only a recording.
  BothSides<const Suite*> programs() const;

  // Whether it `judges` a count or the result.
  bool HasCount(const std::function<bool(const std::string&)>& judges) const;

 private:
  RecordedSides(Alignment alignment, bool are_aligned)
      : alignment_(std::move(alignment)), are_aligned_(are_aligned) {}

  Pairing PairingOfCount(const std::string& name, const Policy& policy) const;
  std::map<std::string, double> Shares() const;
  std::vector<std::string> ChangedCalls() const;

  Alignment alignment_;
  bool are_aligned_;
  BothSides<Suite> sources_;  // which own the recordings' files
};

}  // namespace clgate
