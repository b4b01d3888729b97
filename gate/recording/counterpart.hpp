#pragma once

#include <optional>
#include <string>

#include "gate/recording/recording.hpp"

namespace clgate {

// One launch of the base, and the new side's that should do the same work.
class Counterparts {
 public:
  // `data` finds the files of both.
  Counterparts(const LaunchRecord& base, const LaunchRecord& next, const Recording& data);

  // In the two programs, as they ran.
  bool HaveSameInputs() const;
  bool HaveSameOutputs() const;

  // A buffer that the base writes, and that the new launch has none of the size of; or "".
  std::string LostOutput() const;

  // The new launch as it should be replayed: with the base's data where its own may differ by
  // chance or by another kernel's fault, and held to the base's output. Where `is_unordered`, it
  // may be another of the program's launches than the base's is.
  LaunchRecord OnBaseData(bool is_unordered) const;

 private:
  const MemoryRecord* BaseMemoryOf(size_t memory) const;
  const ArgumentRecord* BaseArgumentOf(size_t argument) const;
  void TakeArguments(LaunchRecord& launch, bool takes_all) const;

  const LaunchRecord& base_;
  const LaunchRecord& next_;
  const Recording& data_;
  std::vector<std::optional<size_t>> base_memories_;  // by the new launch's
};

}  // namespace clgate
