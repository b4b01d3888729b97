#include "gate/suites/device_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <set>

#include "gate/suites/interrupt.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

std::chrono::steady_clock::duration waited{0};

// Reading is enough to lock a file, so any user can. In a shared folder the system refuses O_CREAT
// on another user's file, so that comes second.
int OpenLockFile(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t kReadable = 0444;
  if (const int existing = open(path.c_str(), kFlags); existing >= 0) return existing;
  const int created = open(path.c_str(), kFlags | O_CREAT, kReadable);
  if (created >= 0) fchmod(created, kReadable);
  return created;
}

}  // namespace

DeviceLock::DeviceLock(const std::vector<Setup>& setups) {
  // In one order everywhere, so that no two wait for each other.
  std::set<std::string> devices;
  for (const Setup& setup : setups) {
    // Each driver has its own name for the CPU, and another program's results have none.
    devices.insert(setup.is_gpu() ? StableName(setup.device) : "the CPU");
    for (const std::string& other : setup.other_devices) devices.insert(StableName(other));
    if (!setup.other_devices.empty()) devices.insert("the CPU");
  }
  const auto start = std::chrono::steady_clock::now();
  for (const std::string& device : devices) Take(device);
  waited += std::chrono::steady_clock::now() - start;
}

std::chrono::steady_clock::time_point NowWithoutWaits() {
  return std::chrono::steady_clock::now() - waited;
}

void DeviceLock::Take(const std::string& device) {
  // Not in TMPDIR, which CI systems set for each job.
  const char* folder = std::getenv("CLGATE_LOCK_DIR");
  const std::string path =
      fmt::format("{}/clgate-{}.lock", folder != nullptr ? folder : "/tmp", HashText(device));
  const int descriptor = OpenLockFile(path);
  if (descriptor < 0) {
    std::cerr << fmt::format("warning: other gates will not wait for this one: {}: {}\n", path,
                             std::strerror(errno));
    return;
  }
  descriptors_.emplace_back(descriptor, "open");
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return;
  std::cerr << fmt::format("Another clgate is measuring on {}: waiting for {}\n", Printable(device),
                           path);
  ThrowIfInterrupted();
  while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) ThrowIfInterrupted();
}

}  // namespace clgate
