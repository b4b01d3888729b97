#pragma once

#include <memory>
#include <random>

#include "gate/suites/worker_pair.hpp"

namespace clgate {

// Whether four more workers can hold contexts beside those of a round, and leave its cases their
// CPUs and their share of the device's memory.
bool HasRoomToStartAhead(const BothSides<Side>& sides);

// Gives each round two fresh workers. A GPU's driver takes long to make a context and to end one,
// so that can go on during the rounds before and after.
class RoundWorkers {
 public:
  explicit RoundWorkers(BothSides<Side> sides) : sides_(std::move(sides)) {}

  // Returns once the next round's workers have started. They open so many `contexts` for that.
  // With `starts_ahead`, those of the round after it begin to start too.
  WorkerPair& Next(size_t contexts, bool starts_ahead, std::mt19937_64& random);

  // Returns once all the processes are gone.
  void EndAll();

 private:
  std::unique_ptr<WorkerPair> Start(size_t contexts, std::mt19937_64& random);

  BothSides<Side> sides_;
  std::unique_ptr<WorkerPair> previous_, current_, ahead_;
};

}  // namespace clgate
