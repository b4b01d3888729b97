// Counts and logs every launch, times some, and captures a few.

#include <bit>
#include <cstring>

#include "recorder/extensions.hpp"
#include "recorder/launch_step.hpp"
#include "recorder/recorder.hpp"
#include "recorder/sampling.hpp"

namespace clgate::recorder {
namespace {

uint64_t HashOfCall(const KernelFacts& kernel, cl_uint dimensions,
                    std::initializer_list<const size_t*> ranges) {
  uint64_t hash = 1;
  for (const size_t* range : ranges) {
    for (cl_uint d = 0; d < dimensions; ++d) hash = Mix(hash + (range == nullptr ? 0 : range[d]));
  }
  for (const KernelArgument& argument : kernel.arguments) {
    for (size_t i = 0; argument.kind == ArgumentKind::kValue && i < argument.bytes.size(); ++i)
      hash = Mix(hash + static_cast<unsigned char>(argument.bytes[i]));
    if (argument.kind == ArgumentKind::kLocal) hash = Mix(hash + argument.size);
  }
  return hash;
}

// Further samples may take an eighth of the limit, which leaves room for every first launch.
constexpr uint64_t kPartsForFurtherSamples = 8;

void HoldMemoryOf(const KernelFacts& kernel, Recorder& recorder) {
  for (const KernelArgument& argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::kMemory || argument.is_svm) continue;
    cl_mem memory = nullptr;
    std::memcpy(&memory, argument.bytes.data(), sizeof(cl_mem));
    recorder.memory_use().HoldUntilWait(recorder.objects().AllocationOf(memory), ThisThread());
  }
}

// One command, from just before the driver gets it until just after.
class Launching {
 public:
  Launching(cl_command_queue queue, cl_uint count, const cl_event* waits)
      : queue_(queue), count_(count), waits_(waits) {}

  void CountKernel(Recorder& recorder, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                   const size_t* global, const size_t* local) {
    if (dimensions == 0 || dimensions > 3 || global == nullptr) return;
    uint64_t items = 1;
    for (cl_uint d = 0; d < dimensions; ++d) items *= global[d];
    const KernelFacts* const facts = recorder.objects().kernels.Find(kernel);
    if (items == 0) return;
    if (facts == nullptr) {
      return CountOther(
          recorder, TextInfo<&cl_icd_dispatch::clGetKernelInfo>(kernel, CL_KERNEL_FUNCTION_NAME),
          "it was made before the process forked");
    }
    Count(recorder, recorder.UseOf(facts->name, facts->program->record.id,
                                   static_cast<uint64_t>(std::bit_width(items)), queue_));
    recorder.TallyOf(*use_).calls += HashOfCall(*facts, dimensions, {offset, global, local});
    HoldMemoryOf(*facts, recorder);
    step_.emplace(recorder, *facts, dimensions, offset, global, local);
    // Keeping a launch would wait for the transfers that are meant to come late.
    if (ModeOfRun() == Mode::kLate || !recorder.CanSample(*use_) ||
        !IsSample(ordinal_, ordinal_, use_->most_samples) || (count_ == 0) != (waits_ == nullptr))
      return;
    const auto sizes = [&](const size_t* given) {
      return std::vector<uint64_t>(given, given == nullptr ? given : given + dimensions);
    };
    const LaunchRecord launch{ordinal_, {}, sizes(global), sizes(local), sizes(offset)};
    PlanCapture(recorder, std::make_unique<Capture>(launch, queue_, kernel, *facts, recorder));
  }

  void CountOther(Recorder& recorder, const std::string& name, const char* not_replayable_reason) {
    Count(recorder, recorder.UseOf(name, "", 0, queue_));
    if (ordinal_ == 0 && recorder.CanSample(*use_))
      recorder.AddSample(*use_, {.not_replayable_reason = not_replayable_reason});
  }

  // `enqueue` takes a wait list and a place for the event.
  template <typename Enqueue>
  cl_int Run(cl_event* event, Enqueue enqueue) {
    Events waits;
    if (capture_) {
      FinishOtherQueues();
      WithRecorder([&](Recorder& recorder) {
        capture_->StoreLargeRegions(recorder, &MemoryRecord::before);
        waits = capture_->ReadBefore({waits_, waits_ + count_});
      });
    }
    if (!waits.empty())
      std::tie(count_, waits_) = std::pair{static_cast<cl_uint>(waits.size()), waits.data()};
    const bool needs_event = capture_ || (step_ && step_->needs_event()) ||
                             (use_ != nullptr && TimingWeight(ordinal_) > 0);
    cl_event own = nullptr;
    const cl_int status = enqueue(count_, waits_, needs_event ? &own : event);
    if (status == CL_SUCCESS && step_)
      WithRecorder([&](Recorder& recorder) { step_->Log(recorder, *use_, own); });
    if (status == CL_SUCCESS && !needs_event) return status;
    if (own != nullptr && event != nullptr) DriverOf(own).clRetainEvent(*event = own);
    if (capture_ && own != nullptr) WithRecorder([&](Recorder&) { capture_->ReadAfter(own); });
    if (capture_ && capture_->may_wait()) {
      capture_->Wait();
      WithRecorder(
          [&](Recorder& recorder) { capture_->StoreLargeRegions(recorder, &MemoryRecord::after); });
    }
    if (use_ != nullptr) WithRecorder([&](Recorder& recorder) { Conclude(recorder, own); });
    return status;
  }

 private:
  void Count(Recorder& recorder, Use& use) {
    use_ = &use;
    Tally& tally = recorder.TallyOf(use);
    ordinal_ = tally.launches++;
    tally.has_several_threads |= use.record.thread != ThisThread();
    recorder.Count(kLaunches);
  }

  void PlanCapture(Recorder& recorder, std::unique_ptr<Capture> capture) {
    Store& store = recorder.store();
    if (ordinal_ == 0) use_->most_samples = MostSamples(capture->bytes());
    if (ordinal_ > 0 && !store.HasRoom(capture->bytes(), kPartsForFurtherSamples)) return;
    capture_ = std::move(capture);
    if (!capture_->may_wait()) return;
    for (cl_command_queue queue : recorder.objects().queues.Handles()) {
      if (recorder.objects().queues.Find(queue)->is_on_device) continue;
      DriverOf(queue).clRetainCommandQueue(queue);
      queues_.push_back(queue);
    }
  }

  // What they are writing would seem to be this launch's work.
  void FinishOtherQueues() const {
    for (cl_command_queue queue : queues_) DriverOf(queue).clFlush(queue);
    for (cl_command_queue queue : queues_) {
      const cl_icd_dispatch& driver = DriverOf(queue);
      driver.clFinish(queue);
      driver.clReleaseCommandQueue(queue);
    }
  }

  // `event` is null if the driver has refused the launch.
  void Conclude(Recorder& recorder, cl_event event) {
    if (event != nullptr) {
      recorder.Time(event, *use_, TimingWeight(ordinal_));
    } else {
      --recorder.TallyOf(*use_).launches;
      --recorder.store().ledger().counts[kLaunches];
    }
    if (!capture_) return;
    recorder.AddCapture(*use_, std::move(capture_));
    recorder.Collect();
  }

  cl_command_queue queue_;
  cl_uint count_;
  const cl_event* waits_;
  Use* use_ = nullptr;
  uint64_t ordinal_ = 0;
  std::optional<LaunchStep> step_;
  std::unique_ptr<Capture> capture_;
  std::vector<cl_command_queue> queues_;
};

cl_int EnqueueKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                     const cl_event* waits, cl_event* event) {
  Launching launching(queue, count, waits);
  if (kernel != nullptr) {
    WithRecorder([&](Recorder& recorder) {
      launching.CountKernel(recorder, kernel, dimensions, offset, global, local);
    });
  }
  return launching.Run(event, [&](auto... ending) {
    return DriverOf(queue).clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                  ending...);
  });
}

cl_int EnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* waits,
                   cl_event* event) {
  constexpr size_t kOne = 1;
  return EnqueueKernel(queue, kernel, 1, nullptr, &kOne, &kOne, count, waits, event);
}

// A command buffer's kernels go past the table, so it must count as time that is not covered.
constexpr const char* kEnqueueCommandBuffer = "clEnqueueCommandBufferKHR";

cl_int EnqueueCommandBuffer(cl_uint queue_count, cl_command_queue* queues, void* commands,
                            cl_uint count, const cl_event* waits, cl_event* event) {
  cl_command_queue queue = nullptr;
  WithRecorder([&](Recorder& recorder) {
    // Any will do, since it only names the device.
    for (cl_command_queue known : recorder.objects().queues.Handles()) queue = known;
  });
  Launching launching(queue, count, waits);
  WithRecorder([&](Recorder& recorder) {
    if (queue != nullptr)
      launching.CountOther(recorder, "(command buffers)", "the recorder cannot see into them");
  });
  return launching.Run(event, [&](auto... ending) {
    return CallExtension(EnqueueCommandBuffer, queue, kEnqueueCommandBuffer, queue_count, queues,
                         commands, ending...);
  });
}

}  // namespace

void HookLaunches(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = EnqueueKernel;
  table.clEnqueueTask = EnqueueTask;
  HookExtension(kEnqueueCommandBuffer, EnqueueCommandBuffer);
}

}  // namespace clgate::recorder
