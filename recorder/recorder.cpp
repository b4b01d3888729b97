#include "recorder/recorder.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>

#include "protocol/device_address.hpp"
#include "recorder/sampling.hpp"

namespace clgate::recorder {
namespace {

// A program may build a kernel anew for each size. Past this many, the builds share their uses.
constexpr size_t kMostProgramsOfAKernel = 16;
// Of launches that wait to be timed. More are held only by a program that never lets them run.
constexpr size_t kMostTimedLaunches = 65536;

std::atomic<Recorder*> instance = nullptr;

}  // namespace

uint64_t ThisThread() {
  static thread_local const auto id = static_cast<uint64_t>(gettid());
  return id;
}

Recorder* Recorder::OfThisProcess() {
  if (Recorder* const known = instance) return known;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // A forked child must not write in its parent's ledger.
  [[maybe_unused]] static const int is_registered =
      pthread_atfork(nullptr, nullptr, [] { instance = nullptr; });
  try {
    if (instance == nullptr) instance = new Recorder();
  } catch (const std::exception&) {
    // clgate finds a folder without a whole ledger, or a process without a folder.
  }
  return instance;
}

void Recorder::NoteWait() {
  Count(kWaits);
  memory_use_.NoteWait(ThisThread());
  flow_.Collect();
  Collect();
}

void Recorder::NoteFault(const char* fault) {
  auto& text = store_.ledger().health.fault;
  if (text[0] == '\0') std::snprintf(text.data(), text.size(), "%s", fault);
}

Use& Recorder::UseOf(const std::string& kernel, const std::string& program, uint64_t size_class,
                     cl_command_queue queue) {
  const bool is_full = uses_.size() == overflow_.tally;
  if (is_full && !programs_of_kernels_.contains(kernel)) return overflow_;
  std::vector<std::string>& programs = programs_of_kernels_[kernel];
  const auto place = static_cast<size_t>(std::ranges::find(programs, program) - programs.begin());
  if (place == programs.size() && place < kMostProgramsOfAKernel) programs.push_back(program);
  auto* const device =
      Info<cl_device_id, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_DEVICE);
  const UseKey key{kernel, place, size_class, device};
  if (const auto known = uses_.find(key); known != uses_.end()) return known->second;
  if (is_full) return overflow_;
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  const cl_icd_dispatch& driver = DriverOf(device);
  const Use use{
      uses_.size(),
      1,
      {.kernel = kernel,
       .device = TextInfo<&cl_icd_dispatch::clGetDeviceInfo>(device, CL_DEVICE_NAME),
       .size_class = size_class,
       .thread = ThisThread(),
       .started = static_cast<uint64_t>(now),
       .device_address = DeviceAddress(
           device, {driver.clGetDeviceInfo, driver.clGetPlatformInfo, driver.clGetDeviceIDs})}};
  store_.WriteUse(use.tally, use.record);
  return uses_[key] = use;
}

void Recorder::Time(cl_event event, Use& use, uint64_t weight) {
  if (timed_.size() == kMostTimedLaunches) {
    DriverOf(event).clReleaseEvent(event);
    return;
  }
  timed_.push_back({event, &use, weight});
  while (!timed_.empty() && CollectTime(timed_.front())) timed_.pop_front();
}

bool Recorder::CollectTime(const TimedLaunch& launch) {
  if (!HasEnded(launch.event)) return false;
  constexpr auto kQuery = &cl_icd_dispatch::clGetEventProfilingInfo;
  const auto start = Info<cl_ulong, kQuery>(launch.event, CL_PROFILING_COMMAND_START);
  const auto end = Info<cl_ulong, kQuery>(launch.event, CL_PROFILING_COMMAND_END);
  if (end > start) TallyOf(*launch.use).device_ns += (end - start) * launch.weight;
  DriverOf(launch.event).clReleaseEvent(launch.event);
  return true;
}

void Recorder::AddCapture(Use& use, std::unique_ptr<Capture> capture) {
  captures_.emplace_back(&use, std::move(capture));
}

void Recorder::AddSample(Use& use, LaunchRecord sample) {
  std::vector<LaunchRecord>& samples = use.record.samples;
  const uint64_t latest = sample.ordinal;
  const auto dropped =
      std::stable_partition(samples.begin(), samples.end(), [&](const LaunchRecord& earlier) {
        return earlier.ordinal > latest || IsSample(earlier.ordinal, latest, use.most_samples);
      });
  for (auto earlier = dropped; earlier != samples.end(); ++earlier) {
    for (const MemoryRecord& memory : earlier->memories) {
      store_.DropData(memory.before);
      if (memory.is_written()) store_.DropData(memory.after);
    }
  }
  samples.erase(dropped, samples.end());
  samples.push_back(std::move(sample));
  store_.WriteUse(use.tally, use.record);
}

void Recorder::Collect() {
  std::erase_if(timed_, [this](const TimedLaunch& launch) { return CollectTime(launch); });
  for (auto entry = captures_.begin(); entry != captures_.end();) {
    if (!entry->second->HasEnded()) {
      ++entry;
      continue;
    }
    const auto [use, capture] = std::move(*entry);
    entry = captures_.erase(entry);
    if (capture->was_launched()) AddSample(*use, capture->Keep(*this));
  }
}

}  // namespace clgate::recorder
