#pragma once

#include <memory>
#include <string>
#include <vector>

#include "recorder/snapshot.hpp"

namespace clgate::recorder {

// Has the device hash large buffers, so that only blocks with new content must come to the host.
class DeviceHasher {
 public:
  // For that queue's device. It makes its objects at their first use.
  explicit DeviceHasher(cl_command_queue queue);

  // One for each whole block. None where that would save no time, or the driver refuses. No queue
  // may have work left.
  std::vector<std::string> FingerprintsOf(const Region& region);

 private:
  bool Prepare();
  std::shared_ptr<_cl_mem> NewBuffer(size_t bytes) const;

  cl_device_id device_;
  cl_context context_;
  std::shared_ptr<_cl_command_queue> in_order_;
  std::shared_ptr<_cl_kernel> kernel_;
  std::shared_ptr<_cl_mem> copy_;
};

}  // namespace clgate::recorder
