#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "gate/results/setup.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/worker.hpp"

namespace clgate {

// What a suite says of itself, without measuring.
struct Listing {
  Json document;           // a result file whose rows have only names
  bool is_worker = false;  // false for a Google Benchmark binary that is no clgate suite
  Seconds start_up_time{0};

  static Listing Of(const Suite& suite);

  Setup setup() const { return Setup::FromContext(document.at("context")); }

  // Absolute paths, from a suite that runs workload files: those, and all the files that it reads.
  std::vector<std::filesystem::path> Workloads() const;
  std::vector<std::filesystem::path> Inputs() const;
};

// A suite's process that measures on request.
class WorkerProcess {
 public:
  explicit WorkerProcess(const Suite& suite);

  // Waits for the first message. Nothing from a program that does not speak the protocol.
  // Throws when the suite fails to start.
  std::optional<Json> Hello();

  // Wakes the process to work on `request`.
  void Send(const Json& request);

  // The reply, after which the process is stopped: idle driver threads may spin, and would slow the
  // other side. A crash or a hang gives the row of a failed case.
  Json Reply();

  // Lets the process start to die, which takes a GPU's driver a while. The destructor waits for it.
  void Kill() const { child_.Kill(); }

  // Of the process that answers, which is not the child when the suite is a wrapper script.
  pid_t id() const { return channel_.sender(); }

  std::string Output() const { return child_.Output(); }

 private:
  std::optional<Json> Await();

  const Suite* suite_;
  Child child_;
  worker::Channel channel_;
  Seconds patience_ = std::chrono::minutes(2);
};

}  // namespace clgate
