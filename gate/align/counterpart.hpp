#pragma once

#include <optional>
#include <string>

#include "gate/recording/data.hpp"

namespace clgate {

// One launch of the base, and the new side's that should do the same work.
class Counterparts {
 public:
  Counterparts(const LaunchRecord& base, const LaunchRecord& next, const DataComparer& data);

  // In the two programs, as they ran.
  bool HaveSameInputs() const;
  bool HaveSameOutputs() const;

  // Of those that they share, and that are the same in every run.
  bool HaveSameValues() const;
  bool HaveSameShape() const;

  // The name of a buffer that the base's launch writes, and the new one has none of the size of.
  std::string LostOutput() const;

  // The new launch on the base's data, and held to the base's output. Its values and sizes stay its
  // own, unless they vary by chance or it `takes_base_call`.
  LaunchRecord OnBaseData(bool takes_base_call) const;

 private:
  const MemoryRecord* BaseMemoryOf(size_t memory) const;
  const ArgumentRecord* BaseArgumentOf(size_t argument) const;
  void TakeArguments(LaunchRecord& launch, bool takes_all) const;

  const LaunchRecord& base_;
  const LaunchRecord& next_;
  const DataComparer& data_;
  std::vector<std::optional<size_t>> base_memories_;  // by the new launch's
};

}  // namespace clgate
