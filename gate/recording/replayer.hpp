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

  bool IsRight(const std::string& name) override;
  std::optional<std::vector<std::string>> Outputs(const std::string& name,
                                                  const std::vector<std::string>& buffers) override;

  // Returns why the case has failed, if it has.
  std::optional<Problem> CheckAndTime(const std::string& name, Seconds check_time,
                                      double& least_ns);

 private:
  Side side_;
  // The guards around a replay's buffers would show any damage beyond a wrong value.
  Worker worker_{side_, /*outlives_wrong_output=*/true};
  DeviceLock lock_;
};

}  // namespace clgate
