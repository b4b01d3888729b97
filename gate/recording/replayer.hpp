#pragma once

#include <optional>

#include "gate/recording/recording.hpp"
#include "gate/recording/replays.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Replays single cases of a recording, outside any gate.
class Replayer : public Replays {
 public:
  // Starts a worker in the environment of `program`, and waits for the device.
  Replayer(const Recording& recording, const Suite& program, bool describes_kernels = false);

  const worker::Greeting& greeting() { return worker_.Greeting().value(); }

  std::optional<Problem> Check(const std::string& name) override;
  std::optional<Problem> Export(const std::string& name, const worker::Export& request) override;
  std::optional<Problem> RunFlow(worker::RunFlow request) override;
  // Returns why the case has failed, if it has.
  std::optional<Problem> CheckAndTime(const std::string& name, Seconds check_time,
                                      double& least_ns);

 private:
  std::optional<Problem> LastProblem() const;

  Side side_;
  // The guards around a replay's buffers would show any damage beyond a wrong value.
  Worker worker_{side_, /*outlives_wrong_output=*/true};
  DeviceLock lock_;
};

}  // namespace clgate
