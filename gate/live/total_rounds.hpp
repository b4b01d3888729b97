#pragma once

#include <memory>
#include <vector>

#include "gate/verdict/round_source.hpp"

namespace clgate {

// Rounds for two recordings. While `total/device_time` is open, it measures every launch, decided
// or not, and sums them.
class TotalRounds : public RoundSource {
 public:
  struct Launch {
    Pairing pairing;
    double base_weight = 0, new_weight = 0;
    double recorded_ns = 0;  // which stands in for an identical launch that is not run
  };

  // Where the recordings `are_aligned`, the data of two cases may differ although their work does
  // not.
  TotalRounds(RoundSource& source, std::vector<Launch> launches, bool are_aligned);

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;

 private:
  CaseRound Sum(const std::map<const Pairing*, CaseRound>& rounds) const;

  RoundSource* source_;
  std::vector<Launch> launches_;
  bool are_aligned_;
};

}  // namespace clgate
