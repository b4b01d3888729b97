#pragma once

#include "gate/live/suite_rounds.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {

// Why no case of these two suites can be shown to be identical, or "".
std::string WhyNoneIsIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings);

// Marks the pairings whose two sides do the very same. Where only their sources differ, it builds
// both, and compares the code that they would run, unless the build is among the `metrics`.
void MarkIdentical(const BothSides<Side>& sides, const BothSides<Listing>& listings,
                   const std::vector<Metric>& metrics, std::vector<Pairing>& pairings);

// By name, what the new side finds of each identical case in one run.
using SingleRuns = std::map<std::string, Observation>;
SingleRuns RunOnce(Side next, const std::vector<Pairing>& pairings,
                   const std::vector<Metric>& metrics);

// Answers for identical cases with their single runs, if they have had any, and leaves the others
// to `source`.
class IdenticalRounds : public RoundSource {
 public:
  IdenticalRounds(RoundSource& source, SingleRuns runs)
      : source_(&source), runs_(std::move(runs)) {}

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;

 private:
  RoundSource* source_;
  SingleRuns runs_;
};

}  // namespace clgate
