#include "gate/live/worker.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "io/error.hpp"

namespace clgate {

void Worker::StartIfNeeded() {
  if (process_ && !(observation_ && observation_->outcome == Outcome::kFailed)) return;
  process_ = std::make_unique<WorkerProcess>(side_->suite);
  has_greeted_ = false;
  observation_.reset();
}

void Worker::Begin(bool has_case) {
  StartIfNeeded();
  if (!std::exchange(has_greeted_, true)) {
    const std::optional<worker::Greeting> greeting = process_->AwaitGreeting();
    if (!greeting)
      throw std::runtime_error(side_->suite.program.string() + " changed while it was being gated");
    side_->RequireSameSetup(Setup::FromContext(greeting->document->at("context")));
  }
  prepared_ = {};
  samples_ = 0;
  observation_.reset();
  if (has_case) observation_.emplace();
}

void Worker::Ask(const worker::Request& request) {
  Send(request);
  Receive(request);
}

void Worker::Send(const worker::Request& request) {
  if (is_running()) process_->Send(request);
}

void Worker::Receive(const worker::Request& request) {
  if (!is_running()) return;
  const worker::Reply reply = process_->Receive();
  if (reply.is_mistake) throw UsageError(reply.message);
  if (std::holds_alternative<worker::Prepare>(request) ||
      std::holds_alternative<worker::Compile>(request))
    prepared_ = reply;
  if (std::holds_alternative<worker::Slice>(request) && reply.is_measured()) {
    samples_ += reply.samples;
    last_slice_ = reply;
  } else {
    observation_ = reply;
  }
}

void Worker::Kill() const {
  if (process_) process_->Kill();
}

}  // namespace clgate
