#pragma once

#include <memory>
#include <optional>

#include "gate/recording/recording.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/worker_process.hpp"

namespace clgate {

// Replays single cases of a recording, outside any gate.
class Replayer {
 public:
  // In the environment of `program`.
  Replayer(const Recording& recording, const Suite& program);

  // With the kernels' parameters. Call it first, if at all.
  worker::Greeting Describe();

  // Each returns why the case has failed, or "".
  std::string Check(const std::string& name);
  std::string CheckAndTime(const std::string& name, Seconds check_time, double& least_ns);

  // What the launch leaves in these buffers. Nothing if it fails.
  std::optional<std::vector<std::string>> Outputs(const std::string& name,
                                                  const std::vector<std::string>& buffers);

 private:
  worker::Greeting Start();
  void Prepare(const std::string& name);
  void Ask(const worker::Request& request);

  Suite suite_;
  std::optional<DeviceLock> lock_;
  std::unique_ptr<WorkerProcess> worker_;
  worker::Reply reply_;
};

}  // namespace clgate
