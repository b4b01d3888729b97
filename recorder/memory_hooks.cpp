// Follows buffers, images, SVM and samplers.

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

// New memory is zeroed, so that two recordings do not differ in bytes that the program never wrote.
// A program that allocates in every frame would be slowed for little.
constexpr uint64_t kMostZeroed = 1024;
constexpr std::array<cl_uint, 4> kZeros = {};

// `fill` takes a queue of the recorder's own, which waits for nothing of the program's.
template <typename Fill>
void Zero(cl_context context, Fill fill) {
  const Table& driver = DriverOf(context);
  std::vector<cl_device_id> devices(
      Info<cl_uint, &Table::clGetContextInfo>(context, CL_CONTEXT_NUM_DEVICES));
  if (devices.empty()) return;
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                          devices.data(), nullptr);
  cl_command_queue queue = driver.clCreateCommandQueue(context, devices[0], 0, nullptr);
  if (queue == nullptr) return;
  fill(queue);
  driver.clFinish(queue);
  driver.clReleaseCommandQueue(queue);
}

bool MayZero(Recorder& recorder) {
  return recorder.store().ledger().counts[kAllocations] <= kMostZeroed &&
         recorder.objects().MayWaitForCommands();
}

void NoteMemory(cl_context context, cl_mem memory) {
  constexpr auto kQuery = &Table::clGetMemObjectInfo;
  const bool has_data = (Info<cl_mem_flags, kQuery>(memory, CL_MEM_FLAGS) &
                         (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  auto* const whole = Info<cl_mem, kQuery>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const bool is_within = whole != nullptr;
  const size_t bytes = is_within ? 0 : Info<size_t, kQuery>(memory, CL_MEM_SIZE);
  Region region;
  WithRecorder([&](Recorder& recorder) {
    Objects& objects = recorder.objects();
    objects.memories.Add(memory, {is_within ? objects.AllocationOf(whole)
                                            : recorder.memory_use().Allocate(bytes, ThisThread())});
    if (has_data) recorder.Count(kBytesToDevice, bytes);
    if (!is_within && MayZero(recorder) && !has_data) region = Region::Of(memory);
  });
  if (region.object == nullptr) return;
  Zero(context, [&](cl_command_queue queue) {
    constexpr std::array<size_t, 3> kCorner = {};
    if (region.record.image.empty()) {
      DriverOf(queue).clEnqueueFillBuffer(queue, memory, kZeros.data(), 1, 0, bytes, 0, nullptr,
                                          nullptr);
    } else {
      DriverOf(queue).clEnqueueFillImage(queue, memory, kZeros.data(), kCorner.data(),
                                         region.pixels.data(), 0, nullptr, nullptr);
    }
  });
}

template <auto kCreate>
void FollowCreation(Table& table) {
  if (table.*kCreate == nullptr) return;
  table.*kCreate = [](cl_context context, auto... rest) {
    cl_mem memory = (DriverOf(context).*kCreate)(context, rest...);
    if (memory != nullptr) NoteMemory(context, memory);
    return memory;
  };
}

template <auto... kCreate>
void FollowCreations(Table& table) {
  (FollowCreation<kCreate>(table), ...);
}

template <auto... kCreate>
void FollowSharing(Table& table) {
  (After<kCreate>(table,
                  [](Recorder& recorder, cl_mem memory, auto...) {
                    recorder.objects().memories.Add(memory, {{}, "it shares memory with OpenGL"});
                  }),
   ...);
}

void* AllocateSvm(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
  void* const block = DriverOf(context).clSVMAlloc(context, flags, bytes, alignment);
  if (block == nullptr) return nullptr;
  bool is_zeroed = false;
  WithRecorder([&](Recorder& recorder) {
    recorder.objects().svm_blocks[static_cast<const char*>(block)] = {
        bytes, recorder.memory_use().Allocate(bytes, ThisThread())};
    is_zeroed = MayZero(recorder);
  });
  if (!is_zeroed) return block;
  Zero(context, [&](cl_command_queue queue) {
    DriverOf(queue).clEnqueueSVMMemFill(queue, block, kZeros.data(), 1, bytes, 0, nullptr, nullptr);
  });
  return block;
}

Allocation ForgetSvm(Recorder& recorder, const void* block) {
  const auto entry = recorder.objects().svm_blocks.extract(static_cast<const char*>(block));
  return entry ? entry.mapped().allocation : nullptr;
}

}  // namespace

void HookMemory(Table& table) {
  FollowCreations<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
                  &Table::clCreateImage, &Table::clCreateImageWithProperties,
                  &Table::clCreateImage2D, &Table::clCreateImage3D>(table);
  After<&Table::clCreateSubBuffer>(
      table, [](Recorder& recorder, cl_mem part, cl_mem whole, auto...) {
        recorder.objects().memories.Add(part, {recorder.objects().AllocationOf(whole)});
      });
  FollowSharing<&Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
                &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                &Table::clCreateFromGLRenderbuffer>(table);
  After<&Table::clCreatePipe>(table, [](Recorder& recorder, cl_mem pipe, auto...) {
    recorder.objects().memories.Add(pipe, {{}, "it takes a pipe"});
  });
  CountReferences<&Table::clRetainMemObject, &Table::clReleaseMemObject, &Objects::memories>(table);

  if (table.clSVMAlloc != nullptr) table.clSVMAlloc = AllocateSvm;
  Before<&Table::clSVMFree>(
      table, [](Recorder& recorder, cl_context, void* block) { ForgetSvm(recorder, block); });
  Before<&Table::clEnqueueSVMFree>(
      table, [](Recorder& recorder, cl_command_queue, cl_uint count, void** blocks, auto...) {
        for (cl_uint i = 0; blocks != nullptr && i < count; ++i)
          recorder.memory_use().HoldUntilWait(ForgetSvm(recorder, blocks[i]), ThisThread());
      });

  const auto note_sampler = [](Recorder& recorder, cl_sampler sampler, auto...) {
    recorder.objects().samplers.Add(sampler);
  };
  After<&Table::clCreateSampler>(table, note_sampler);
  After<&Table::clCreateSamplerWithProperties>(table, note_sampler);
  CountReferences<&Table::clRetainSampler, &Table::clReleaseSampler, &Objects::samplers>(table);
}

}  // namespace clgate::recorder
