#include "gate/measure/round_workers.hpp"

#include <algorithm>

#include "gate/measure/suite_rounds.hpp"
#include "gate/suites/affinity.hpp"

namespace clgate {

bool HasRoomToStartAhead(const BothSides<Side>& sides) {
  constexpr size_t kFewestCpus = 8;
  // The cases leave a tenth of it, and a context on a large card takes about 400 MiB.
  constexpr uint64_t kLeastDeviceMemory = uint64_t{23} << 30U;
  return AllowedCpus().size() >= kFewestCpus && std::ranges::all_of(sides, [](const Side& side) {
           return side.setup.is_gpu() && side.suite.start.found.memory_bytes >= kLeastDeviceMemory;
         });
}

WorkerPair& RoundWorkers::Next(size_t contexts, bool starts_ahead, std::mt19937_64& random) {
  previous_ = std::exchange(current_, ahead_ ? std::move(ahead_) : Start(contexts, random));
  current_->AwaitStart();
  if (starts_ahead) {
    ahead_ = Start(std::max<size_t>(contexts, 1), random);
  } else {
    previous_.reset();
  }
  return *current_;
}

void RoundWorkers::EndAll() {
  if (ahead_) ahead_->Kill();
  for (std::unique_ptr<WorkerPair>* pair : {&previous_, &current_, &ahead_}) pair->reset();
}

std::unique_ptr<WorkerPair> RoundWorkers::Start(size_t contexts, std::mt19937_64& random) {
  for (Side& side : sides_) side.suite.start.contexts = contexts;
  return std::make_unique<WorkerPair>(sides_, OrderByCoin(random));
}

}  // namespace clgate
