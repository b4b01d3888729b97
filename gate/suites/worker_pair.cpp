#include "gate/suites/worker_pair.hpp"

namespace clgate {

WorkerPair::WorkerPair(const BothSides<Side>& sides, BothSides<size_t> order)
    : order_(order), workers_{Worker(sides[0]), Worker(sides[1])} {
  Begin({false, false});
}

void WorkerPair::Prepare(const Pairing& pairing, const worker::Prepare& wanted, bool at_once) {
  Begin({pairing.base.has_value(), pairing.next.has_value()});
  const auto name_of = [](const std::optional<ListedCase>& listed) {
    return listed ? listed->run_name : "";
  };
  Ask({worker::Prepare{name_of(pairing.base), {}, wanted.is_repeat},
       worker::Prepare{name_of(pairing.next), wanted.base_names, wanted.is_repeat}},
      at_once);
}

void WorkerPair::Compile(const Pairing& pairing) {
  Begin({true, true});
  Ask({worker::Compile{pairing.base->run_name}, worker::Compile{pairing.next->run_name}},
      /*at_once=*/false);
}

void WorkerPair::Ask(const BothSides<worker::Request>& requests, bool at_once) {
  for (const size_t index : order_) {
    workers_.at(index).Send(requests.at(index));
    if (!at_once) workers_.at(index).Receive(requests.at(index));
  }
  if (!at_once) return;
  for (const size_t index : order_) workers_.at(index).Receive(requests.at(index));
}

void WorkerPair::Kill() const {
  for (const Worker& worker : workers_) worker.Kill();
}

// Both are started before either is waited for.
void WorkerPair::Begin(BothSides<bool> has_case) {
  for (const size_t index : order_) workers_.at(index).StartIfNeeded();
  for (const size_t index : order_) workers_.at(index).Begin(has_case.at(index));
}

}  // namespace clgate
