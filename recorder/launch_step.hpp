#pragma once

#include "recorder/recorder.hpp"

namespace clgate::recorder {

// One launch as the flow has it.
class LaunchStep {
 public:
  // Call it before the driver gets the launch. `local` and `offset` may be null.
  LaunchStep(Recorder& recorder, const KernelFacts& kernel, cl_uint dimensions,
             const size_t* offset, const size_t* global, const size_t* local);

  // Whether it may write memory that the host can see without a command.
  bool needs_event() const { return !watched_.empty(); }
  void Log(Recorder& recorder, const Use& use, cl_event event);

 private:
  void AddMemory(Recorder& recorder, flow::Operand::Kind kind, const DevicePart& part);

  flow::Step step_{flow::Step::Kind::kLaunch};
  std::list<std::string> values_;
  std::vector<std::shared_ptr<FlowMemory>> watched_;
};

}  // namespace clgate::recorder
