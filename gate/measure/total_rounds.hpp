#pragma once

#include <span>
#include <vector>

#include "gate/model/plan.hpp"
#include "gate/model/round_source.hpp"

namespace clgate {

// Adds `total/device_time` to the rounds of `source`. While that case is open, it measures every
// summand, decided or not. A plan without summands passes through.
class TotalRounds : public RoundSource {
 public:
  TotalRounds(RoundSource& source, const std::vector<Summand>& summands)
      : source_(&source), summands_(summands) {}

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;

 private:
  CaseRound Sum(const std::map<const Pairing*, CaseRound>& rounds) const;

  RoundSource* source_;
  std::span<const Summand> summands_;
};

}  // namespace clgate
