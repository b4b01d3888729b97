#include "gate/align/stated_types.hpp"

#include <fmt/format.h>

#include "gate/recording/value_layout.hpp"
#include "io/error.hpp"

namespace clgate {

Recording WithStatedTypes(Recording recording, const Policy& policy) {
  for (UseRecord& use : recording.uses) {
    const std::map<std::string, std::string> types = policy.For(CaseNameOf(use, {})).types;
    for (LaunchRecord& sample : use.samples) {
      for (MemoryRecord& memory : sample.memories) {
        if (!types.contains(memory.name)) continue;
        memory.values = types.at(memory.name);
        if (memory.bytes % ValueLayout(memory.values).stride() == 0) continue;
        throw UsageError(fmt::format(
            "the config gives '{}' of {} the type {}, which does not divide its {} bytes",
            memory.name, use.kernel, memory.values, memory.bytes));
      }
    }
  }
  return recording;
}

}  // namespace clgate
