#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gate/results/results.hpp"
#include "gate/suites/worker_process.hpp"

namespace clgate {

// One side's worker in a round. It is replaced when a case fails in it, since that may have left
// the driver in any state.
class Player {
 public:
  explicit Player(const Suite& suite) : suite_(&suite) {}

  // Apart, so that both sides start at once.
  void Start();
  std::optional<Json> Greet();  // the context, of a process that is new

  // `wanted` is absent when this side does not have the case.
  void TakeUp(const CaseResult* wanted);

  // Both do nothing once the case has failed or been skipped.
  void Send(Json request);
  void Receive();

  std::unique_ptr<WorkerProcess> Kill();

  bool IsRunning() const;
  bool MayOverlap() const;
  bool MayDiscardSecond() const;
  Json WantedFromBase() const;
  std::string Fingerprint() const;
  std::optional<CaseResult> Result() const;

  const WorkerProcess& process() const { return *process_; }
  const Json& reply() const { return reply_; }

 private:
  const Suite* suite_;
  std::unique_ptr<WorkerProcess> process_;
  bool is_greeted_ = false;
  bool has_failed_ = false;
  Json row_;  // all the replies about this case, later ones on top
  Json reply_;
};

}  // namespace clgate
