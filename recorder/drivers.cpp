#include "recorder/drivers.hpp"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string_view>
#include <vector>

#include "recorder/recorder.hpp"
#include "recorder/store.hpp"

namespace clgate::recorder {
namespace {

// With this in its first entry, a driver asks a newer loader to bypass its table.
constexpr uint64_t kSecondIcdVersion = 0x4F50454E434C3331;

constexpr size_t kBytesOfOldTable = offsetof(cl_icd_dispatch, clEnqueueTask);

struct Driver {
  const cl_icd_dispatch* table;
  cl_icd_dispatch functions;
};

std::array<Driver, 32> drivers;
std::atomic<size_t> driver_count = 0;
thread_local const cl_icd_dispatch *stand_in = nullptr, *replaced = nullptr;

cl_icd_dispatch* TableOf(const void* object) {
  return *static_cast<cl_icd_dispatch* const*>(object);
}

const Driver* FindDriver(const cl_icd_dispatch* table) {
  for (size_t i = 0; i < driver_count; ++i) {
    if (drivers[i].table == table) return &drivers[i];
  }
  return nullptr;
}

// An older driver's table ends earlier.
size_t TableBytes(cl_platform_id platform) {
  std::array<char, 1024> text{};
  TableOf(platform)->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, text.size() - 1, text.data(),
                                       nullptr);
  const std::string_view version = text.data();
  if (version < "OpenCL 1.2") return kBytesOfOldTable;
  if (version < "OpenCL 2.0") return offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties);
  if (version < "OpenCL 2.1") return offsetof(cl_icd_dispatch, clCloneKernel);
  if (version < "OpenCL 2.2") return offsetof(cl_icd_dispatch, clSetProgramReleaseCallback);
  if (version < "OpenCL 3.0") return offsetof(cl_icd_dispatch, clCreateBufferWithProperties);
  return offsetof(cl_icd_dispatch, clSetContextDestructorCallback);
}

bool MakeWritable(void* start, size_t bytes) {
  const size_t lead = reinterpret_cast<uintptr_t>(start) % static_cast<size_t>(getpagesize());
  return mprotect(static_cast<char*>(start) - lead, lead + bytes, PROT_READ | PROT_WRITE) == 0;
}

void HookCalls(cl_icd_dispatch& table) {
  HookExtensions(table);
  HookUsm();
  if (ModeOfRun() == Mode::kTimed || ModeOfRun() == Mode::kHindered) return HookForStamps(table);
  HookQueues(table);
  if (ModeOfRun() == Mode::kTraced) return HookForTrace(table);
  for (auto* const hook :
       {HookWaits, HookMemory, HookTransfers, HookCopies, HookPrograms, HookLaunches})
    hook(table);
  if (ModeOfRun() == Mode::kLate) HookForLateTransfers(table);
}

void HookPlatform(cl_platform_id platform) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  cl_icd_dispatch* const table = TableOf(platform);
  if (FindDriver(table) != nullptr || driver_count == drivers.size()) return;
  const size_t bytes = TableBytes(platform);
  if (!MakeWritable(table, bytes)) {
    return WithRecorder([](Recorder& recorder) { recorder.NoteFault("it cannot hook a driver"); });
  }
  cl_icd_dispatch hooked{};
  std::memcpy(&hooked, table, bytes);
  drivers[driver_count] = {table, hooked};
  ++driver_count;
  if (reinterpret_cast<uintptr_t>(hooked.clGetPlatformIDs) == kSecondIcdVersion) {
    hooked.clGetPlatformIDs = nullptr;
    hooked.clUnloadCompiler = nullptr;
  }
  if (bytes == kBytesOfOldTable) {
    // Such a driver may be installed and unused. A launch on it must not go unseen.
    Before<&cl_icd_dispatch::clEnqueueNDRangeKernel>(hooked, [](Recorder& recorder, auto...) {
      recorder.NoteFault("the program uses a driver from before OpenCL 1.2");
    });
  } else {
    HookCalls(hooked);
  }
  std::memcpy(table, &hooked, bytes);
}

}  // namespace

void HookDriver(void* find_extension) {
  if (find_extension == nullptr || !IsRecording()) return;
  // This makes the ledger, by which clgate tells that the process is recorded.
  WithRecorder([](Recorder&) {});
  auto* const list_platforms = reinterpret_cast<cl_int (*)(cl_uint, cl_platform_id*, cl_uint*)>(
      reinterpret_cast<void* (*)(const char*)>(find_extension)("clIcdGetPlatformIDsKHR"));
  cl_uint count = 0;
  if (list_platforms == nullptr || list_platforms(0, nullptr, &count) != CL_SUCCESS) return;
  std::vector<cl_platform_id> platforms(count);
  if (list_platforms(count, platforms.data(), nullptr) != CL_SUCCESS) return;
  for (cl_platform_id platform : platforms) HookPlatform(platform);
}

const cl_icd_dispatch& HookedDriverOf(const void* object) { return *TableOf(object); }

void StandInForDriver(const cl_icd_dispatch* hooked, const cl_icd_dispatch* table) {
  replaced = hooked;
  stand_in = table;
}

// The system reads it, so that a number which is no address does no harm.
bool IsObjectOfDriver(const void* number, const void* known) {
  const auto address = reinterpret_cast<uintptr_t>(number);
  if (address < (uintptr_t{1} << 20U) || address >= (uintptr_t{1} << 57U) ||
      address % sizeof(void*) != 0)
    return false;
  void* table = nullptr;
  const iovec own{static_cast<void*>(&table), sizeof table},
      far{const_cast<void*>(number), sizeof table};
  return process_vm_readv(getpid(), &own, 1, &far, 1, 0) > 0 && table == TableOf(known);
}

const cl_icd_dispatch& DriverOf(const void* object) {
  if (stand_in != nullptr && TableOf(object) == replaced) return *stand_in;
  const Driver* const driver = FindDriver(TableOf(object));
  return driver != nullptr ? driver->functions : *TableOf(object);
}

}  // namespace clgate::recorder
