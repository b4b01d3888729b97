#pragma once

#include "gate/live/suite_rounds.hpp"

namespace clgate {

// Rounds for any Google Benchmark binary: one whole process after the other.
class ProcessRounds : public SuiteRounds {
 public:
  ProcessRounds(BothSides<Side> sides, Seconds budget) : SuiteRounds(std::move(sides), budget) {}

 private:
  void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
               const Receiver& receive) override;

  // Nothing when the budget ends first.
  std::optional<Results> RunSide(size_t index, std::span<const Pairing* const> cases) const;
};

}  // namespace clgate
