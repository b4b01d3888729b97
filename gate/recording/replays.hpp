#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gate/recording/recording.hpp"

namespace clgate {

// What aligning two recordings asks of a device. A test answers without one.
class Replays {
 public:
  virtual ~Replays() = default;

  // Whether the case runs, and passes its check.
  virtual bool IsRight(const std::string& name) = 0;
  // What the case leaves in these buffers. Nothing if it fails.
  virtual std::optional<std::vector<std::string>> Outputs(
      const std::string& name, const std::vector<std::string>& buffers) = 0;
};

using StartReplays = std::function<std::unique_ptr<Replays>(const Recording&)>;

}  // namespace clgate
