#include "gate/live/worker_pair.hpp"

#include <nlohmann/json.hpp>

namespace clgate {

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
  if (std::holds_alternative<worker::Prepare>(request)) prepared_ = reply;
  if (std::holds_alternative<worker::Slice>(request) && reply.is_measured()) {
    observation_->figures = reply.figures;
    samples_ += reply.samples;
  } else {
    observation_ = reply;
  }
}

WorkerPair::WorkerPair(BothSides<const Side*> sides, BothSides<size_t> order)
    : sides_(sides), order_(order) {
  StartWorkers();
}

void WorkerPair::Prepare(const Pairing& pairing, const worker::BaseNames& base_names,
                         bool at_once) {
  StartWorkers();
  BothSides<worker::Request> requests;
  for (const size_t index : order_) {
    const CaseResult* listed = index == 0 ? pairing.base : pairing.next;
    Worker& worker = workers_.at(index);
    worker.prepared_ = {};
    worker.samples_ = 0;
    worker.observation_.reset();
    if (listed == nullptr) continue;
    worker.observation_.emplace();
    requests.at(index) =
        worker::Prepare{listed->run_name, index == 0 ? worker::BaseNames() : base_names};
  }
  Ask(requests, at_once);
}

void WorkerPair::Ask(const BothSides<worker::Request>& requests, bool at_once) {
  for (const size_t index : order_) {
    workers_.at(index).Send(requests.at(index));
    if (!at_once) workers_.at(index).Receive(requests.at(index));
  }
  if (!at_once) return;
  for (const size_t index : order_) workers_.at(index).Receive(requests.at(index));
}

void WorkerPair::Kill() {
  for (const Worker& worker : workers_) worker.process_->Kill();
}

// Both are started before either is waited for.
void WorkerPair::StartWorkers() {
  std::vector<size_t> started;
  for (const size_t index : order_) {
    Worker& worker = workers_.at(index);
    const bool has_failed = worker.observation_ && worker.observation_->outcome == Outcome::kFailed;
    if (worker.process_ && !has_failed) continue;
    worker.process_ = std::make_unique<WorkerProcess>(sides_.at(index)->suite);
    started.push_back(index);
  }
  for (const size_t index : started) {
    const Side& side = *sides_.at(index);
    const std::optional<worker::Greeting> greeting = workers_.at(index).process_->AwaitGreeting();
    if (!greeting)
      throw std::runtime_error(side.suite.program.string() + " changed while it was being gated");
    side.RequireSameSetup(Setup::FromContext(greeting->document->at("context")));
  }
}

}  // namespace clgate
