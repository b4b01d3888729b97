// Stands in for NVIDIA's management library. It knows the one card that the timer layer's device
// claims to be.
//
//   NVML_THROTTLE_EVERY   one reading in this many finds the card too hot

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): these are NVML's.
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** /*card*/) {
  return std::strcmp(address, "00000000:1b:02.0") == 0 ? 0 : 1;
}

int nvmlDeviceGetClockInfo(void* /*card*/, int /*clock*/, unsigned* mhz) {
  *mhz = 1500;
  return 0;
}

// The build gives it one of the two names that NVML has had for it.
int GET_CLOCK_REASONS(void* /*card*/, uint64_t* reasons) {
  constexpr uint64_t kIdle = 0x1;
  constexpr uint64_t kTooHot = 0x20;
  static int readings = 0;
  const char* every = std::getenv("NVML_THROTTLE_EVERY");
  *reasons = every != nullptr && ++readings % std::stoi(every) == 0 ? kTooHot : kIdle;
  return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void* /*card*/, uint64_t* millijoules) {
  static uint64_t spent = 0;
  *millijoules = spent += 1000;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
