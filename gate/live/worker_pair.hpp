#pragma once

#include <memory>
#include <optional>

#include "gate/live/suite_rounds.hpp"
#include "gate/suites/worker_process.hpp"

namespace clgate {

// One side's worker, and what it has said of its current case.
class Worker {
 public:
  // Nothing when this side does not have the case.
  const std::optional<Observation>& observation() const { return observation_; }
  const worker::Reply& prepared() const { return prepared_; }
  size_t samples() const { return samples_; }  // of its slices so far
  pid_t process_id() const { return process_->id(); }

  // False once the case has failed or been skipped. Requests then do nothing.
  bool is_running() const { return observation_ && observation_->is_measured(); }

  void Ask(const worker::Request& request);

 private:
  friend class WorkerPair;

  void Send(const worker::Request& request);
  void Receive(const worker::Request& request);

  std::unique_ptr<WorkerProcess> process_;
  std::optional<Observation> observation_;
  worker::Reply prepared_;
  size_t samples_ = 0;
};

// The two workers of one round.
class WorkerPair {
 public:
  WorkerPair(BothSides<const Side*> sides, BothSides<size_t> order);

  Worker& base() { return workers_[0]; }
  Worker& next() { return workers_[1]; }
  bool are_both_running() const { return workers_[0].is_running() && workers_[1].is_running(); }

  // A worker in which a case has failed is replaced first, since its driver may be in any state.
  void Prepare(const Pairing& pairing, const worker::BaseNames& base_names, bool at_once);

  // Asks the workers in the round's order, and lets them work at once or one after the other.
  void Ask(const BothSides<worker::Request>& requests, bool at_once);

  // Lets both start to die, which takes a GPU's driver a while. The destructor waits for that.
  void Kill();

 private:
  void StartWorkers();

  BothSides<const Side*> sides_;
  BothSides<size_t> order_;
  BothSides<Worker> workers_;
};

}  // namespace clgate
