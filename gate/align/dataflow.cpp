#include "gate/align/dataflow.hpp"

#include <algorithm>

#include "gate/align/memory_types.hpp"

namespace clgate {

std::set<KernelCode> KernelsOf(const flow::Flow& flow, const Recording& recording) {
  std::set<KernelCode> kernels;
  for (size_t i = 0; i < flow.size(); ++i) {
    const flow::Step step = flow[i];
    if (step.kind == flow::Step::Kind::kLaunch && step.use < recording.uses.size())
      kernels.emplace(recording.uses[step.use].kernel, step.program);
  }
  return kernels;
}

bool Dataflow::HasVariables(const UseRecord* use) {
  return use != nullptr && FirstOf(*use).has_variables;
}

bool Dataflow::IsMemory(const flow::Operand& operand) {
  return operand.kind == flow::Operand::Kind::kMemory ||
         operand.kind == flow::Operand::Kind::kIndirect;
}

const UseRecord* Dataflow::UseOf(const flow::Step& step) const {
  return step.kind == flow::Step::Kind::kLaunch && step.use < recording_->uses.size()
             ? &recording_->uses[step.use]
             : nullptr;
}

// A launch may write all that its kernel does not declare const, unless both sides have kept every
// launch and none has written it.
bool Dataflow::Writes(const flow::Step& step, size_t operand) const {
  if (step.kind != flow::Step::Kind::kLaunch)
    return operand == 0 && step.kind > flow::Step::Kind::kImport && !step.is_download();
  const UseRecord* const use = UseOf(step);
  if (!IsMemory(step.operands[operand])) return false;
  if (use == nullptr || use->samples.empty() || IsSeenToWrite(*use, operand)) return true;
  return std::ranges::any_of(use->samples, [&](const LaunchRecord& sample) {
    const MemoryRecord* const memory = MemoryOf(sample, operand);
    return memory == nullptr ||
           (!memory->is_read_only && rules_->sampled_kernels.contains(use->kernel));
  });
}

std::vector<bool> Dataflow::StepsBehind(const std::vector<Download>& downloads) const {
  std::vector<bool> is_behind(flow_->size());
  for (const Download& download : downloads) is_behind[download.step] = true;
  std::set<uint64_t> wanted;  // the memories whose content matters at this point
  for (size_t i = is_behind.size(); i-- > 0;) {
    const flow::Step step = (*flow_)[i];
    for (size_t operand = 0; operand < step.operands.size(); ++operand) {
      if (wanted.contains(step.operands[operand].box.memory) && Writes(step, operand))
        is_behind[i] = true;
    }
    const bool has_variables = HasVariables(UseOf(step));
    if (has_variables && wanted.contains(kVariables)) is_behind[i] = true;
    if (!is_behind[i]) continue;
    if (has_variables) wanted.insert(kVariables);
    for (const flow::Operand& operand : step.operands) {
      if (IsMemory(operand)) wanted.insert(operand.box.memory);
    }
    if (overwrites_[i]) wanted.erase(step.box().memory);
  }
  return is_behind;
}

std::vector<bool> Dataflow::UsesBehind(const std::vector<Download>& downloads) const {
  const std::vector<bool> steps = StepsBehind(downloads);
  std::vector<bool> uses(recording_->uses.size());
  for (size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] && UseOf((*flow_)[i]) != nullptr) uses[(*flow_)[i].use] = true;
  }
  return uses;
}

}  // namespace clgate
