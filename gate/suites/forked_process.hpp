#pragma once

#include <functional>
#include <optional>

#include "gate/suites/child.hpp"

namespace clgate {

// A copy of this process that runs one function. When this object ends, or clgate dies, the copy is
// interrupted, so that it removes its own children and folders.
class ForkedProcess {
 public:
  // `body` must not throw, but for an interrupt.
  explicit ForkedProcess(const std::function<void()>& body);
  ForkedProcess(const ForkedProcess&) = delete;
  ForkedProcess& operator=(const ForkedProcess&) = delete;
  ~ForkedProcess();

  Ending Wait();

 private:
  pid_t id_ = 0;
  std::optional<Ending> ending_;
};

}  // namespace clgate
