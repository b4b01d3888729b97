#pragma once

#include <functional>
#include <memory>

#include "gate/recording/recording.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// What aligning two recordings asks of a device. A test answers without one.
class Replays {
 public:
  virtual ~Replays() = default;

  // Runs the case, and gives the reason if it does not pass its check.
  virtual std::optional<Problem> Check(const std::string& name) = 0;
  // Like Check, and then writes these buffers of the case into the folder.
  virtual std::optional<Problem> Export(const std::string& name, const worker::Export& request) = 0;
  // Runs a flow, whose request names cases as Check does. Gives the reason if that fails.
  virtual std::optional<Problem> RunFlow(worker::RunFlow request) = 0;
};

using StartReplays = std::function<std::unique_ptr<Replays>(const Recording&)>;

}  // namespace clgate
