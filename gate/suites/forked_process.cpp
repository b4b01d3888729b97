#include "gate/suites/forked_process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "gate/suites/interrupt.hpp"

namespace clgate {

ForkedProcess::ForkedProcess(const std::function<void()>& body) {
  DeferInterrupts();
  std::cout.flush();
  const pid_t parent = getpid();
  id_ = RequireSuccess(fork(), "fork");
  if (id_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // It never returns, since the folders and children of the callers are the parent's.
  try {
    _exit(RunInterruptibly([&] {
      if (getppid() == parent) body();
      return 0;
    }));
  } catch (...) {
    _exit(1);
  }
}

ForkedProcess::~ForkedProcess() {
  if (ending_) return;
  constexpr std::chrono::seconds kTimeToCleanUp{20};
  const auto deadline = std::chrono::steady_clock::now() + kTimeToCleanUp;
  while (waitpid(id_, nullptr, WNOHANG) == 0) {
    // Again and again, since a signal that comes just before a blocking call does not end that.
    kill(id_, std::chrono::steady_clock::now() < deadline ? SIGTERM : SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Ending ForkedProcess::Wait() {
  for (int status = 0; !ending_; ThrowIfInterrupted()) {
    if (waitpid(id_, &status, 0) == id_) {
      ending_ = Ending::Of(status);
    } else if (errno != EINTR) {
      RequireSuccess(-1, "waitpid");
    }
  }
  return *ending_;
}

}  // namespace clgate
