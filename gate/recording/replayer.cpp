#include "gate/recording/replayer.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/recording/record.hpp"
#include "gate/suites/affinity.hpp"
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

// As in a gate. Threads that share a CPU would double a time, and hide a race.
void PinPoclThreads(Suite& suite) {
  const auto is_unset = [&](const char* name) { return suite.Variable(name).empty(); };
  if (MayUseEveryCpu() && std::ranges::all_of(kPoclThreadSettings, is_unset))
    suite.environment["POCL_AFFINITY"] = "1";
}

}  // namespace

Replayer::Replayer(const Recording& recording, const Suite& program)
    : suite_(ReplayOf(recording, program, Samples::kAll)) {
  // The clock's test would take longer than most replays, and every case must be there.
  suite_.arguments.insert(suite_.arguments.end(),
                          {"--clock=events", "--benchmark_filter=all", "--shard=1/1"});
  PinPoclThreads(suite_);
  // Each check copies its buffers, and fresh pages for that would take most of the time.
  suite_.PrependToList(
      "GLIBC_TUNABLES",
      "glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x10000000000");
}

worker::Greeting Replayer::Describe() {
  suite_.environment[worker::kDescribeVariable] = "1";
  worker::Greeting greeting = Start();
  suite_.environment.erase(worker::kDescribeVariable);
  return greeting;
}

worker::Greeting Replayer::Start() {
  worker_ = std::make_unique<WorkerProcess>(suite_);
  worker::Greeting greeting = worker_->AwaitGreeting().value();
  if (!lock_) lock_.emplace(std::vector{Setup::FromContext(greeting.document->at("context"))});
  return greeting;
}

void Replayer::Prepare(const std::string& name) {
  // After any other failure, the driver may be in any state.
  if (!worker_ || (!reply_.is_measured() && !reply_.message.starts_with(kWrongResult))) Start();
  reply_ = {};
  Ask(worker::Prepare{name + std::string(kManualTimeSuffix)});
}

void Replayer::Ask(const worker::Request& request) {
  if (!reply_.is_measured()) return;
  worker_->Send(request);
  reply_ = worker_->Receive();
}

std::string Replayer::Check(const std::string& name) {
  Prepare(name);
  return reply_.message;
}

std::string Replayer::CheckAndTime(const std::string& name, Seconds check_time, double& least_ns) {
  Prepare(name);
  least_ns = INFINITY;
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0;
       i == 0 || (i < kMostSlices && std::chrono::steady_clock::now() - start < kEnoughTime); ++i) {
    Ask(worker::Slice{kTrialSliceTime});
    least_ns = std::min(least_ns, reply_.Figure(counters::kMedian).value_or(0));
  }
  Ask(worker::Finish{{}, check_time});
  return reply_.message;
}

std::optional<std::vector<std::string>> Replayer::Outputs(const std::string& name,
                                                          const std::vector<std::string>& buffers) {
  const TemporaryFolder folder;
  Prepare(name);
  Ask(worker::Export{folder.path(), buffers});
  if (!reply_.is_measured()) return std::nullopt;
  std::vector<std::string> contents;
  contents.reserve(buffers.size());
  for (const std::string& buffer : buffers)
    contents.push_back(ReadFile(folder.path() / HashText(buffer)));
  return contents;
}

}  // namespace clgate
