#pragma once

#include <optional>

#include "gate/suites/suite.hpp"
#include "protocol/channel.hpp"
#include "protocol/messages.hpp"

namespace clgate {

// A suite's process that measures on request.
class WorkerProcess {
 public:
  explicit WorkerProcess(const Suite& suite);

  // Waits for the first message. Nothing from a program that does not speak the protocol.
  // Throws when the suite fails to start.
  std::optional<worker::Greeting> AwaitGreeting();

  // Wakes the process to work on `request`.
  void Send(const worker::Request& request);

  // The reply, after which the process is stopped: idle driver threads may spin, and would slow the
  // other side. A crash or a hang gives a failed reply.
  worker::Reply Receive();

  // Lets the process start to die, which takes a GPU's driver a while. The destructor waits for it.
  void Kill() const;

  // Of the process that answers, which is not the child when the suite is a wrapper script.
  pid_t id() const { return channel_.sender(); }

  const CapturedOutput& output() const { return child_.output(); }
  const CapturedOutput& errors() const { return child_.errors(); }

 private:
  std::optional<Json> Await();

  const Suite* suite_;
  Child child_;
  worker::Channel channel_;
  Seconds patience_ = std::chrono::minutes(2);
};

}  // namespace clgate
