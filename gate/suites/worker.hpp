#pragma once

#include <memory>
#include <optional>

#include "gate/results/setup.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/channel.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// A suite, and the setup that all its processes must find.
struct Side {
  Suite suite;
  Setup setup = {};
};

// The one client of the worker protocol: a side's process, and what that has said of its current
// case. The process is stopped between requests, since a driver's idle threads may spin.
class Worker {
 public:
  // A process that `outlives_wrong_output` goes on to the next case after one.
  explicit Worker(const Side& side, bool outlives_wrong_output = false)
      : side_(&side), outlives_wrong_output_(outlives_wrong_output) {}

  // Starts a process if there is none, or if a failure may have left its driver in any state.
  void StartIfNeeded();
  // Waits for that process's first message. A plain program sends none. Throws if it cannot start.
  const std::optional<worker::Greeting>& Greeting();
  // Does both, and turns to a new case, or to none.
  void Begin(bool has_case);

  // A crash or a hang fails the case. A mistake in a workload file is a UsageError.
  void Ask(const worker::Request& request);
  void Send(const worker::Request& request);
  void Receive(const worker::Request& request);

  // Nothing when this side does not have the case.
  const std::optional<Observation>& observation() const { return observation_; }
  const worker::Reply& prepared() const { return prepared_; }  // or compiled
  const worker::Reply& last_slice() const { return last_slice_; }
  size_t samples() const { return samples_; }  // of all its slices
  // False once the case has failed or been skipped. Requests then do nothing.
  bool is_running() const { return observation_ && observation_->is_measured(); }

  const Child& child() const { return *child_; }
  // The process that answers, which is not the child when the suite is a wrapper script.
  pid_t process_id() const { return channel_.sender(); }
  // Lets the process start to die, which takes a GPU's driver a while. The destructor waits for it.
  void Kill() const;

 private:
  std::optional<Json> Await();

  const Side* side_;
  bool outlives_wrong_output_;
  std::unique_ptr<Child> child_;
  worker::Channel channel_{-1};
  bool has_greeted_ = false;
  std::optional<worker::Greeting> greeting_;
  std::optional<Observation> observation_;
  worker::Reply prepared_, last_slice_;
  size_t samples_ = 0;
};

}  // namespace clgate
