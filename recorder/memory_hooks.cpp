// Follows buffers, images, SVM and samplers.

#include "protocol/fill_pieces.hpp"
#include "recorder/boxes.hpp"
#include "recorder/extensions.hpp"
#include "recorder/recorder.hpp"
#include "recorder/usm.hpp"

namespace clgate::recorder {
namespace {

using Table = cl_icd_dispatch;

// New memory is zeroed, so that two recordings do not differ in bytes that the program never wrote.
// A gate replays the flow on other bytes, to see whether a result depends on those.
// A program that allocates in every frame would be slowed for little.
constexpr uint64_t kMostZeroed = 1024;
constexpr std::array<cl_uint, 4> kZeros = {};

// `fill` takes a queue of the recorder's own, which waits for nothing of the program's. That is on
// the `owner`, for memory that the context's other devices may not reach.
template <typename Fill>
void Zero(cl_context context, Fill fill, cl_device_id owner = nullptr) {
  const Table& driver = DriverOf(context);
  std::vector<cl_device_id> devices(
      Info<cl_uint, &Table::clGetContextInfo>(context, CL_CONTEXT_NUM_DEVICES));
  if (devices.empty()) return;
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                          devices.data(), nullptr);
  cl_command_queue queue =
      driver.clCreateCommandQueue(context, owner != nullptr ? owner : devices[0], 0, nullptr);
  if (queue == nullptr) return;
  fill(queue);
  driver.clFinish(queue);
  driver.clReleaseCommandQueue(queue);
}

bool MayZero(Recorder& recorder) {
  return recorder.store().ledger().counts[kAllocations] <= kMostZeroed &&
         recorder.objects().MayWaitForCommands();
}

// What matters among the arguments of any of the calls that create memory.
struct Creation {
  const char* host = nullptr;
  bool has_properties = false;
  bool is_unseen = false;            // by a function that the recorder does not know
  std::vector<size_t> numbers = {};  // those of an image end with the pitches of the host's data

  void Note(void* data) { host = static_cast<const char*>(data); }
  void Note(const cl_mem_properties* list) { has_properties = list != nullptr && *list != 0; }
  void Note(size_t number) { numbers.push_back(number); }
  void Note(const cl_image_desc* image) {
    numbers = {0, 0, 0, 0, image->image_row_pitch, image->image_slice_pitch};
  }
  void Note(const cl_image_format* /*format*/) {}
  void Note(cl_int* /*status*/) {}

  // clCreateImage2D has its flags, two extents and one pitch.
  size_t row_pitch() const { return numbers.at(numbers.size() == 4 ? 3 : 4); }
  size_t slice_pitch() const { return numbers.size() == 4 ? 0 : numbers.at(5); }
};

// Logs new memory, with the data that the host has given it.
DevicePart LogCreation(FlowLog& log, cl_mem memory, const Creation& creation, cl_mem_flags flags,
                       bool is_imported) {
  const std::vector<uint64_t> image = ImageSizesOf(memory);
  flow::Box box{.row_bytes = Info<size_t, &Table::clGetMemObjectInfo>(memory, CL_MEM_SIZE)};
  HostPart host{creation.host, box};
  if (!image.empty()) {
    const size_t* const extents = &image.at(flow::kWidth);
    box = ImageBoxOf(memory, std::array<size_t, 3>().data(), extents);
    host.box = HostBoxOf(memory, extents, creation.row_pitch(), creation.slice_pitch());
  }
  DevicePart whole{log.Create(is_imported ? flow::Step::Kind::kImport : flow::Step::Kind::kCreate,
                              box.bytes(), image),
                   box};
  whole.box.memory = whole.memory->number;
  if (is_imported || creation.host == nullptr) return whole;
  if ((flags & CL_MEM_USE_HOST_PTR) == 0 || !image.empty()) {
    log.Upload(whole, host, nullptr);
  } else {
    whole.memory->is_read_only = (flags & CL_MEM_READ_ONLY) != 0;
    log.Watch(whole.memory, creation.host);
  }
  return whole;
}

void NoteMemory(cl_context context, cl_mem memory, const Creation& creation) {
  constexpr auto kQuery = &Table::clGetMemObjectInfo;
  constexpr cl_mem_flags kStandardFlags = (CL_MEM_KERNEL_READ_AND_WRITE << 1U) - 1;
  const auto flags = Info<cl_mem_flags, kQuery>(memory, CL_MEM_FLAGS);
  const bool has_data = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  // An extension's properties or flags may name memory that belongs to someone else.
  const bool is_imported = creation.is_unseen || (creation.has_properties && !has_data) ||
                           (flags & ~kStandardFlags) != 0 ||
                           (creation.host != nullptr && !has_data);
  auto* const beneath = BufferBeneath(memory);
  auto* const whole =
      beneath != nullptr ? beneath : Info<cl_mem, kQuery>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const bool is_within = whole != nullptr;
  const size_t bytes = is_within ? 0 : Info<size_t, kQuery>(memory, CL_MEM_SIZE);
  Region region;
  WithRecorder([&](Recorder& recorder) {
    Objects& objects = recorder.objects();
    if (is_within) {
      Adopt(recorder, whole);
      const std::vector<uint64_t> image =
          beneath != nullptr ? ImageSizesOf(memory) : std::vector<uint64_t>();
      const flow::Box box{0, Info<size_t, kQuery>(memory, CL_MEM_OFFSET),
                          Info<size_t, kQuery>(beneath != nullptr ? beneath : memory, CL_MEM_SIZE)};
      objects.memories.Add(
          memory, {objects.AllocationOf(whole),
                   nullptr,
                   objects.PartOf(whole, box),
                   {reinterpret_cast<const char*>(image.data()), image.size() * sizeof(uint64_t)}});
    } else {
      objects.memories.Add(memory,
                           {recorder.memory_use().Allocate(bytes, ThisThread()), nullptr,
                            LogCreation(recorder.flow(), memory, creation, flags, is_imported)});
    }
    if (has_data) recorder.Count(kBytesToDevice, bytes);
    if (!is_within && MayZero(recorder) && !has_data && !is_imported) region = Region::Of(memory);
  });
  if (region.object == nullptr) return;
  Zero(context, [&](cl_command_queue queue) {
    constexpr std::array<size_t, 3> kCorner = {};
    if (region.record.image.empty()) {
      FillInPieces(bytes, [&](size_t at, size_t size) {
        DriverOf(queue).clEnqueueFillBuffer(queue, memory, kZeros.data(), 1, at, size, 0, nullptr,
                                            nullptr);
      });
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
    if (memory == nullptr) return memory;
    Creation creation;
    (creation.Note(rest), ...);
    NoteMemory(context, memory, creation);
    return memory;
  };
}

template <auto... kCreate>
void FollowCreations(Table& table) {
  (FollowCreation<kCreate>(table), ...);
}

constexpr const char* kCreateBufferIntel = "clCreateBufferWithPropertiesINTEL";

// Its properties are flags and hints, and name no memory of anyone else's.
cl_mem CreateBufferIntel(cl_context context, const cl_mem_properties* properties,
                         cl_mem_flags flags, size_t bytes, void* host, cl_int* status) {
  cl_mem memory = CallExtension(CreateBufferIntel, context, kCreateBufferIntel, context, properties,
                                flags, bytes, host, status);
  if (memory != nullptr) NoteMemory(context, memory, {static_cast<const char*>(host)});
  return memory;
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
  std::shared_ptr<FlowMemory> memory;
  WithRecorder([&](Recorder& recorder) {
    memory = recorder.flow().Create(flow::Step::Kind::kCreate, bytes);
    recorder.objects().svm_blocks[static_cast<const char*>(block)] = {
        bytes, recorder.memory_use().Allocate(bytes, ThisThread()), memory, UsmCall::KindOfBlock()};
    is_zeroed = MayZero(recorder);
  });
  if (is_zeroed)
    Zero(
        context,
        [&](cl_command_queue queue) {
          FillInPieces(bytes, [&](size_t at, size_t size) {
            DriverOf(queue).clEnqueueSVMMemFill(queue, static_cast<char*>(block) + at,
                                                kZeros.data(), 1, size, 0, nullptr, nullptr);
          });
        },
        UsmCall::OwnerOfBlock());
  if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 && memory)
    WithRecorder([&](Recorder& recorder) { recorder.flow().Watch(memory, block); });
  return block;
}

using Destructor = void(CL_CALLBACK*)(cl_mem, void*);

// The program's callback may free the host's memory, so the recorder stops watching that first.
cl_int SetDestructor(cl_mem memory, Destructor destructor, void* data) {
  using Call = std::tuple<Destructor, void*, std::shared_ptr<FlowMemory>>;
  std::shared_ptr<FlowMemory> watched;
  WithRecorder([&](Recorder& recorder) { watched = recorder.objects().PartOf(memory, {}).memory; });
  if (destructor == nullptr || !watched)
    return DriverOf(memory).clSetMemObjectDestructorCallback(memory, destructor, data);
  const Destructor unwatching = [](cl_mem ended, void* held) {
    const std::unique_ptr<Call> call(static_cast<Call*>(held));
    WithRecorder([&](Recorder& /*recorder*/) { std::get<2>(*call)->host = nullptr; });
    std::get<0> (*call)(ended, std::get<1>(*call));
  };
  auto* const call = new Call(destructor, data, watched);
  const cl_int status = DriverOf(memory).clSetMemObjectDestructorCallback(memory, unwatching, call);
  if (status != CL_SUCCESS) delete call;
  return status;
}

Allocation ForgetSvm(Recorder& recorder, const void* block) {
  const auto entry = recorder.objects().svm_blocks.extract(static_cast<const char*>(block));
  if (!entry) return nullptr;
  recorder.flow().StopWatching(*entry.mapped().memory);
  return entry.mapped().allocation;
}

}  // namespace

void Adopt(Recorder& recorder, cl_mem memory) {
  if (recorder.objects().memories.Find(memory) == nullptr)
    NoteMemory(nullptr, memory, {.is_unseen = true});
}

void HookMemory(Table& table) {
  FollowCreations<&Table::clCreateBuffer, &Table::clCreateBufferWithProperties,
                  &Table::clCreateImage, &Table::clCreateImageWithProperties,
                  &Table::clCreateImage2D, &Table::clCreateImage3D>(table);
  HookExtension(kCreateBufferIntel, CreateBufferIntel);
  After<&Table::clCreateSubBuffer>(
      table, [](Recorder& /*recorder*/, cl_mem part, auto...) { NoteMemory(nullptr, part, {}); });
  FollowSharing<&Table::clCreateFromGLBuffer, &Table::clCreateFromGLTexture,
                &Table::clCreateFromGLTexture2D, &Table::clCreateFromGLTexture3D,
                &Table::clCreateFromGLRenderbuffer>(table);
  After<&Table::clCreatePipe>(table, [](Recorder& recorder, cl_mem pipe, auto...) {
    recorder.objects().memories.Add(pipe, {{}, "it takes a pipe"});
  });
  CountReferences<&Table::clRetainMemObject, &Table::clReleaseMemObject, &Objects::memories>(table);

  table.clSetMemObjectDestructorCallback = SetDestructor;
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
