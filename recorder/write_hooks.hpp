#pragma once

#include <tuple>

#include "recorder/recorder.hpp"

namespace clgate::recorder {

// The memory that one of a command's arguments names, if any.
inline std::shared_ptr<FlowMemory> MemoryNamedBy(Recorder& recorder, auto argument) {
  using Argument = decltype(argument);
  if constexpr (std::is_same_v<Argument, cl_mem>) {
    return recorder.objects().PartOf(argument, {}).memory;
  } else if constexpr (std::is_same_v<Argument, void*> || std::is_same_v<Argument, const void*>) {
    return recorder.objects().SvmPartOf(argument).memory;
  } else {
    return nullptr;
  }
}

// Like AfterCommand, for one that writes memory. What the host has put into watched memory must be
// logged before the command can overwrite a part of it. `kSize` is the place after the queue of the
// number of bytes that it writes into its first argument, where all of that may be replaced.
template <auto kFunction, size_t kSize = 0, typename Observer>
void AroundWrite(cl_icd_dispatch& table, Observer observer) {
  if (table.*kFunction == nullptr) return;
  AfterCommand<kFunction>(table, observer);
  static const auto kLogging = table.*kFunction;
  table.*kFunction = [](cl_command_queue queue, auto first, auto... rest) {
    WithRecorder([&](Recorder& recorder) {
      std::shared_ptr<FlowMemory> target = MemoryNamedBy(recorder, first);
      if constexpr (kSize > 0) {
        if (target && std::get<kSize - 1>(std::tie(rest...)) == target->bytes) target = nullptr;
      }
      recorder.flow().BeforeCommand(target);
      (recorder.flow().BeforeCommand(MemoryNamedBy(recorder, rest)), ...);
    });
    return kLogging(queue, first, rest...);
  };
}

}  // namespace clgate::recorder
