#include "recorder/launch_step.hpp"

#include <cstring>

#include "protocol/hash.hpp"

namespace clgate::recorder {
namespace {

using Kind = flow::Operand::Kind;

std::string SamplerValue(cl_sampler sampler) {
  std::string value;
  for (const cl_sampler_info name : std::array<cl_sampler_info, 3>{
           CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}) {
    const auto code = Info<cl_uint, &cl_icd_dispatch::clGetSamplerInfo>(sampler, name);
    value.append(reinterpret_cast<const char*>(&code), sizeof code);
  }
  return value;
}

}  // namespace

LaunchStep::LaunchStep(Recorder& recorder, const KernelFacts& kernel, cl_uint dimensions,
                       const size_t* offset, const size_t* global, const size_t* local) {
  Objects& objects = recorder.objects();
  step_.thread = ThisThread();
  for (const char digit : kernel.program->record.id)
    step_.program = Mix(step_.program + static_cast<unsigned char>(digit));
  for (const size_t* sizes : {global, local, offset}) {
    for (cl_uint d = 0; d < dimensions; ++d) step_.sizes.push_back(sizes != nullptr ? sizes[d] : 0);
  }
  for (const KernelArgument& argument : kernel.arguments) {
    void* handle = nullptr;
    if (argument.bytes.size() == sizeof handle)
      std::memcpy(&handle, argument.bytes.data(), sizeof handle);
    if (argument.kind == ArgumentKind::kMemory && argument.is_svm) {
      AddMemory(recorder, Kind::kMemory, objects.SvmPartOf(handle));
    } else if (argument.kind == ArgumentKind::kMemory) {
      const MemoryFacts* const memory = objects.memories.Find(static_cast<cl_mem>(handle));
      AddMemory(recorder, Kind::kMemory, memory != nullptr ? memory->part : DevicePart());
      if (memory != nullptr && !memory->image.empty())
        step_.operands.back().value = values_.emplace_back(memory->image);
    } else if (argument.kind == ArgumentKind::kSampler &&
               objects.samplers.Find(static_cast<cl_sampler>(handle)) != nullptr) {
      step_.operands.push_back(
          {Kind::kSampler,
           {},
           values_.emplace_back(SamplerValue(static_cast<cl_sampler>(handle)))});
    } else if (argument.kind == ArgumentKind::kValue) {
      step_.operands.push_back({Kind::kValue, {}, values_.emplace_back(argument.bytes)});
    } else {
      step_.operands.push_back({argument.kind == ArgumentKind::kLocal ? Kind::kLocal : Kind::kNull,
                                {.row_bytes = argument.size}});
    }
  }
  for (const void* pointer : kernel.indirect)
    AddMemory(recorder, Kind::kIndirect, objects.SvmPartOf(objects.SvmBlockOf(pointer).first));
}

void LaunchStep::AddMemory(Recorder& recorder, Kind kind, const DevicePart& part) {
  step_.operands.push_back({kind, part.box});
  recorder.flow().BeforeCommand(part.memory);
  if (part.memory && part.memory->host != nullptr && !part.memory->is_read_only)
    watched_.push_back(part.memory);
}

void LaunchStep::Log(Recorder& recorder, const Use& use, cl_event event) {
  step_.use = use.tally;
  recorder.flow().Add(step_);
  for (const std::shared_ptr<FlowMemory>& memory : watched_)
    recorder.flow().AfterCommand(memory, event);
}

}  // namespace clgate::recorder
