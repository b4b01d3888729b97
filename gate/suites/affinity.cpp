#include "gate/suites/affinity.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <numeric>
#include <string>

#include "gate/suites/descendants.hpp"

namespace clgate {
namespace {

constexpr pid_t kThisThread = 0;

std::vector<size_t> CpusOf(pid_t thread) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(thread, sizeof(mask), &mask);
  std::vector<size_t> cpus;
  for (size_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.push_back(cpu);
  }
  return cpus;
}

void HoldTo(pid_t thread, std::span<const size_t> cpus) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (const size_t cpu : cpus) CPU_SET(cpu, &mask);
  sched_setaffinity(thread, sizeof(mask), &mask);
}

uint64_t RunNs(pid_t thread) {
  uint64_t run_ns = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", thread)) >> run_ns;
  return run_ns;
}

}  // namespace

std::vector<size_t> AllowedCpus() { return CpusOf(kThisThread); }

CpuPins::CpuPins(std::span<const pid_t> processes, const PinPlan& plan) {
  const std::span cpus = plan.cpus;
  const auto is_free = [&](pid_t thread) {
    return thread != kThisThread && CpusOf(thread) == allowed_;
  };
  if (cpus.empty() || !std::ranges::all_of(processes, is_free)) return;
  do_threads_share_cpus_ = !plan.reserves_first_cpu;
  other_cpus_.assign(cpus.begin() + 1, cpus.end());
  for (const pid_t process : processes) {
    HoldTo(process, cpus.first(1));
    main_threads_.push_back(process);
    const std::vector<pid_t> threads = ThreadsOf(process);
    for (size_t place = 1; place < threads.size(); ++place) {
      if (!is_free(threads[place])) continue;
      if (plan.reserves_first_cpu) HoldTo(threads[place], other_cpus_);
      driver_threads_.push_back({threads[place], place, RunNs(threads[place])});
    }
  }
  HoldTo(kThisThread, cpus.first(1));
  main_threads_.push_back(kThisThread);
}

CpuPins::~CpuPins() {
  for (const pid_t thread : main_threads_) HoldTo(thread, allowed_);
  for (const DriverThread& thread : driver_threads_) HoldTo(thread.id, allowed_);
}

void CpuPins::PinBusiestThreads() const {
  std::vector<uint64_t> run_ns;  // by place
  for (const DriverThread& thread : driver_threads_) {
    run_ns.resize(std::max(run_ns.size(), thread.place + 1));
    // A thread that has ended reads as 0.
    run_ns[thread.place] +=
        std::max(RunNs(thread.id), thread.earlier_run_ns) - thread.earlier_run_ns;
  }
  std::vector<size_t> busiest(run_ns.size());
  std::iota(busiest.begin(), busiest.end(), 0);
  std::ranges::sort(busiest, std::greater(), [&](size_t place) { return run_ns[place]; });
  for (size_t rank = 0; rank < std::min(busiest.size(), other_cpus_.size()); ++rank) {
    for (const DriverThread& thread : driver_threads_) {
      if (thread.place == busiest[rank]) HoldTo(thread.id, std::span(other_cpus_).subspan(rank, 1));
    }
  }
}

}  // namespace clgate
