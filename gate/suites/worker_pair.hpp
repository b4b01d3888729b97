#pragma once

#include "gate/model/plan.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// The two workers of one round.
class WorkerPair {
 public:
  // Returns when both have started.
  WorkerPair(const BothSides<Side>& sides, BothSides<size_t> order);

  Worker& base() { return workers_[0]; }
  Worker& next() { return workers_[1]; }
  bool are_both_running() const { return workers_[0].is_running() && workers_[1].is_running(); }

  // `wanted` is for the new side, and has all but the case's name.
  void Prepare(const Pairing& pairing, const worker::Prepare& wanted, bool at_once);
  void Compile(const Pairing& pairing);

  // Asks the workers in the round's order, and lets them work at once or one after the other.
  void Ask(const BothSides<worker::Request>& requests, bool at_once);

  void Kill() const;

 private:
  void Begin(BothSides<bool> has_case);

  BothSides<size_t> order_;
  BothSides<Worker> workers_;
};

}  // namespace clgate
