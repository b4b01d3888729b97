#include "gate/recording/replayer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/recording/record.hpp"
#include "gate/suites/pinning.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

constexpr Seconds kTrialSliceTime{0.0003};
// A case's time is the least of its slices, since noise only adds.
constexpr int kMostSlices = 12;
constexpr Seconds kEnoughTime{0.02};
// A case that takes longer is checked only once here, and again in the rounds of a gate.
constexpr Seconds kDearTime{0.2};

Suite SuiteOfReplays(const Recording& recording, const Suite& program, bool describes_kernels) {
  Suite suite = ReplayOf(recording, program, Samples::kAll);
  suite.start.describes_kernels = describes_kernels;
  // The clock's test would take longer than most replays, and every case must be there.
  suite.arguments.insert(suite.arguments.end(),
                         {"--clock=events", "--benchmark_filter=all", "--shard=1/1"});
  // Threads that share a CPU would double a time, and hide a race.
  PinPoclThreads(std::array{&suite});
  // Each check copies its buffers, and fresh pages for that would take most of the time.
  suite.PrependToList(
      "GLIBC_TUNABLES",
      "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x10000000000");
  return suite;
}

}  // namespace

Replayer::Replayer(const Recording& recording, const Suite& program, bool describes_kernels)
    : side_{SuiteOfReplays(recording, program, describes_kernels)},
      lock_({Setup::FromContext(worker_.Greeting().value().document->at("context"))}) {
  side_.suite.start.describes_kernels = false;  // for a worker that replaces this one
}

std::optional<Problem> Replayer::Check(const std::string& name) {
  worker_.Begin(/*has_case=*/true);
  worker_.Ask(worker::Prepare{name + std::string(kManualTimeSuffix)});
  return LastProblem();
}

std::optional<Problem> Replayer::Export(const std::string& name, const worker::Export& request) {
  if (!Check(name)) worker_.Ask(request);
  return LastProblem();
}

std::optional<Problem> Replayer::CheckAndTime(const std::string& name, Seconds check_time,
                                              double& least_ns) {
  Check(name);
  least_ns = INFINITY;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0;
       i == 0 || (i < kMostSlices && std::chrono::steady_clock::now() - start < kEnoughTime); ++i) {
    worker_.Ask(worker::Slice{kTrialSliceTime});
    least_ns = std::min(least_ns, worker_.is_running()
                                      ? worker_.last_slice().Figure(counters::kMedian).value_or(0)
                                      : 0);
  }
  const bool is_dear = std::chrono::steady_clock::now() - start > kDearTime;
  worker_.Ask(worker::Finish{{}, check_time, /*skips_check=*/is_dear});
  return LastProblem();
}

std::optional<Problem> Replayer::LastProblem() const {
  const Observation& last = worker_.observation().value();
  if (last.is_measured()) return std::nullopt;
  return last.outcome == Outcome::kFailed ? last.problem : Problem{.detail = last.message};
}

std::optional<Problem> Replayer::RunFlow(worker::RunFlow request) {
  for (std::string& name : request.run_names) {
    if (!name.empty()) name += kManualTimeSuffix;
  }
  worker_.Begin(/*has_case=*/true);
  worker_.Ask(request);
  return LastProblem();
}

}  // namespace clgate
