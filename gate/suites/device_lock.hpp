#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "gate/results/setup.hpp"
#include "io/descriptor.hpp"

namespace clgate {

// Makes the clgate processes of one host take turns on a device. The system frees the lock when its
// holder ends, however that happens.
class DeviceLock {
 public:
  // Waits for every device of these setups, and says so.
  explicit DeviceLock(const std::vector<Setup>& setups);

 private:
  void Take(const std::string& device);

  std::vector<Descriptor> descriptors_;
};

// The steady clock, less all that this process has waited for a device. Budgets go by it.
std::chrono::steady_clock::time_point NowWithoutWaits();

}  // namespace clgate
