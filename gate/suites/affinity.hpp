#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace clgate {

// The CPUs that clgate may use, and its children with it.
std::vector<size_t> AllowedCpus();

// Where the threads of a turn run. With no CPUs, they stay free.
struct PinPlan {
  std::vector<size_t> cpus = {};
  bool reserves_first_cpu = true;  // no other thread may use that of the main threads
};

// Holds the threads of several processes to the same CPUs, for as long as this object lives.
// A pin that fails costs only precision.
class CpuPins {
 public:
  // The main threads get the first CPU, and so does the calling thread, which hands over between
  // them. A thread keeps a pin of its own. If a main thread has one, nothing is held.
  CpuPins(std::span<const pid_t> processes, const PinPlan& plan);
  CpuPins(const CpuPins&) = delete;
  CpuPins& operator=(const CpuPins&) = delete;
  ~CpuPins();

  // Whether the main threads are held to a CPU on which other threads run too.
  bool do_threads_share_cpus() const { return do_threads_share_cpus_; }

  // Deals the other CPUs, one each, to the threads that have run longest since they were pinned.
  // The processes' threads are matched by the order in which they were made.
  void PinBusiestThreads() const;

 private:
  struct DriverThread {
    pid_t id;
    size_t place;  // among its process's threads
    uint64_t earlier_run_ns;
  };

  std::vector<size_t> allowed_ = AllowedCpus();
  std::vector<size_t> other_cpus_;
  std::vector<pid_t> main_threads_;
  std::vector<DriverThread> driver_threads_;
  bool do_threads_share_cpus_ = false;
};

}  // namespace clgate
