#pragma once

#include <memory>
#include <optional>

#include "gate/live/suite_rounds.hpp"
#include "gate/suites/worker_process.hpp"

namespace clgate {

// One side's worker, and what it has said of its current case.
class Worker {
 public:
  explicit Worker(const Side& side) : side_(&side) {}

  // Starts a process if there is none, or a case has failed in it: its driver may be in any state.
  void StartIfNeeded();
  // Waits for that, and turns to a new case, or to none.
  void Begin(bool has_case);

  // Throws a UsageError for a mistake in a workload file.
  void Ask(const worker::Request& request);
  void Send(const worker::Request& request);
  void Receive(const worker::Request& request);

  // Nothing when this side does not have the case.
  const std::optional<Observation>& observation() const { return observation_; }
  const worker::Reply& prepared() const { return prepared_; }  // or compiled
  const worker::Reply& last_slice() const { return last_slice_; }
  size_t samples() const { return samples_; }  // of all its slices
  std::string Printed() const { return process_->output().Rest() + process_->errors().Rest(); }
  pid_t process_id() const { return process_->id(); }

  // False once the case has failed or been skipped. Requests then do nothing.
  bool is_running() const { return observation_ && observation_->is_measured(); }

  // Lets it start to die, which takes a GPU's driver a while. The destructor waits for that.
  void Kill() const;

 private:
  const Side* side_;
  std::unique_ptr<WorkerProcess> process_;
  bool has_greeted_ = false;
  std::optional<Observation> observation_;
  worker::Reply prepared_;
  worker::Reply last_slice_;
  size_t samples_ = 0;
};

}  // namespace clgate
