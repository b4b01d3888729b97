#pragma once

#include "gate/measure/suite_rounds.hpp"
#include "gate/results/results.hpp"
#include "gate/suites/supervisor.hpp"

namespace clgate {

// Rounds for any Google Benchmark binary: one whole process after the other.
class ProcessRounds : public SuiteRounds {
 public:
  ProcessRounds(BothSides<Side> sides, BothSides<const Results*> listed, Seconds budget)
      : SuiteRounds(std::move(sides), budget), listed_(listed) {}

 private:
  void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
               const Receiver& receive) override;

  // Nothing when the budget ends first.
  std::optional<Results> RunSide(size_t index, std::span<const Pairing* const> cases);

  BothSides<const Results*> listed_;
  BothSides<Supervisor::Logs> logs_ = {};  // of the last round
  BothSides<bool> has_failed_ = {};        // in some case, which must not run again
};

}  // namespace clgate
