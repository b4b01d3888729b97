// Holds back transfers that do not block, as a busy device might. A program that uses the host's
// array without waiting for one then goes wrong every time, and not only now and then.

#include <algorithm>
#include <chrono>
#include <thread>

#include "recorder/recorder.hpp"

namespace clgate::recorder {
namespace {

constexpr std::chrono::milliseconds kDelay{10};
// For each function. Later transfers mostly come from the same places in the program.
constexpr size_t kMostDelays = 128, kMostDelaysOfMemory = 8;

void HoldBack(cl_command_queue queue) {
  const cl_icd_dispatch& driver = DriverOf(queue);
  cl_event release = driver.clCreateUserEvent(
      Info<cl_context, &cl_icd_dispatch::clGetCommandQueueInfo>(queue, CL_QUEUE_CONTEXT), nullptr);
  if (release == nullptr) return;
  driver.clRetainEvent(release);
  std::thread([&driver, release] {
    std::this_thread::sleep_for(kDelay);
    driver.clSetUserEventStatus(release, CL_COMPLETE);
    driver.clReleaseEvent(release);
  }).detach();
  driver.clEnqueueBarrierWithWaitList(queue, 1, &release, nullptr);
  driver.clReleaseEvent(release);
}

// `kBlocking` and `kMemory` are places among the arguments after the queue.
template <auto kFunction, size_t kBlocking = 1, size_t kMemory = 0>
void Delay(cl_icd_dispatch& table) {
  if (table.*kFunction == nullptr) return;
  static const auto kLogging = table.*kFunction;
  table.*kFunction = [](cl_command_queue queue, auto... rest) {
    bool is_delayed = false;
    if (std::get<kBlocking>(std::tie(rest...)) == CL_FALSE) {
      WithRecorder([&](Recorder&) {
        static auto& delayed = *new std::vector<const void*>();
        const void* const memory = std::get<kMemory>(std::tie(rest...));
        is_delayed = delayed.size() < kMostDelays &&
                     std::cmp_less(std::ranges::count(delayed, memory), kMostDelaysOfMemory);
        if (is_delayed) delayed.push_back(memory);
      });
    }
    if (is_delayed) HoldBack(queue);
    return kLogging(queue, rest...);
  };
}

}  // namespace

void HookForLateTransfers(cl_icd_dispatch& table) {
  Delay<&cl_icd_dispatch::clEnqueueReadBuffer>(table);
  Delay<&cl_icd_dispatch::clEnqueueReadBufferRect>(table);
  Delay<&cl_icd_dispatch::clEnqueueReadImage>(table);
  Delay<&cl_icd_dispatch::clEnqueueWriteBuffer>(table);
  Delay<&cl_icd_dispatch::clEnqueueWriteBufferRect>(table);
  Delay<&cl_icd_dispatch::clEnqueueWriteImage>(table);
  Delay<&cl_icd_dispatch::clEnqueueMapBuffer>(table);
  Delay<&cl_icd_dispatch::clEnqueueMapImage>(table);
  Delay<&cl_icd_dispatch::clEnqueueSVMMemcpy, 0, 1>(table);
}

}  // namespace clgate::recorder
