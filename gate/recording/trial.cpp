#include "gate/recording/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

#include "gate/recording/data.hpp"
#include "gate/recording/record.hpp"
#include "gate/recording/workload_text.hpp"
#include "gate/results/setup.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/worker_process.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/counters.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

constexpr Seconds kSliceTime{0.0003};
// A sample's time is the least of its slices, since noise only adds.
constexpr int kMostSlices = 12;
constexpr Seconds kEnoughTime{0.02};
// For finding an output that varies. Further samples of a use get the one check at the end.
constexpr Seconds kCheckTime{0.01};
constexpr size_t kLongestCause = 400;

struct Candidate {
  const UseRecord* use;
  LaunchRecord* sample;
  std::string failure = {};  // of its last replay

  std::string RunName() const { return CaseNameOf(*use, *sample) + std::string(kManualTimeSuffix); }
  bool is_wrong() const { return failure.starts_with(kWrongResult); }
};

// Until the driver has told their types, they are checked byte for byte.
void NameByPosition(LaunchRecord& sample) {
  for (size_t i = sample.arguments.size(); i-- > 0;) {
    if (sample.arguments[i].kind != ArgumentKind::kMemory) continue;
    MemoryRecord& memory = sample.memories.at(sample.arguments[i].memory);
    memory.name = fmt::format("arg{}", i);
    if (memory.image.empty()) memory.type = "uchar";
    memory.is_checked = memory.is_written();
  }
}

void NameAndType(LaunchRecord& sample, std::vector<worker::ParameterFacts> parameters,
                 const Recording& recording) {
  parameters.resize(sample.arguments.size());
  for (MemoryRecord& memory : sample.memories) memory.is_read_only = !memory.is_written();
  for (size_t i = sample.arguments.size(); i-- > 0;) {
    ArgumentRecord& argument = sample.arguments[i];
    argument.name = parameters[i].name;
    argument.type = parameters[i].element;
    if (argument.kind != ArgumentKind::kMemory) continue;
    MemoryRecord& memory = sample.memories.at(argument.memory);
    if (!argument.name.empty()) memory.name = argument.name;
    if (memory.image.empty()) memory.type = ElementTypeOf(memory, argument.type, recording);
    memory.is_read_only &= parameters[i].is_read_only;
  }
}

// The same for two samples that would replay alike.
std::string ReplayKey(const Candidate& candidate) {
  LaunchRecord first = *candidate.sample;
  first.ordinal = 0;
  return WorkloadText({.kernel = candidate.use->kernel}, first);
}

std::string Shortened(const std::string& cause) {
  std::string line = cause.substr(0, kLongestCause);
  std::ranges::replace(line, '\n', ' ');
  return ValidUtf8(line) + (cause.size() > kLongestCause ? "..." : "");
}

class Trial {
 public:
  Trial(Recording& recording, const Suite& program) : recording_(recording), program_(program) {
    for (UseRecord& use : recording.uses) {
      for (LaunchRecord& sample : use.samples) {
        if (!sample.obstacle.empty()) continue;
        NameByPosition(sample);
        candidates_.push_back({&use, &sample});
      }
    }
  }

  void Run() {
    Retry([](Candidate&) { return true; });
    for (const Candidate& candidate : candidates_)
      NameAndType(*candidate.sample, (*parameters_)[candidate.RunName()], recording_);
    LoosenChecks();
    CheckIdleLaunches();
    for (const Candidate& candidate : candidates_)
      candidate.sample->obstacle = Shortened(candidate.failure);
  }

 private:
  // From the exact bytes to a tolerance, to any order, to no check.
  void LoosenChecks() {
    Retry([](Candidate& candidate) { return candidate.is_wrong(); });
    Retry([](Candidate& candidate) {
      return candidate.sample->ignores_order = candidate.is_wrong();
    });
    Retry([](Candidate& candidate) {
      if (!candidate.is_wrong()) return false;
      candidate.sample->ignores_order = false;
      candidate.sample->check_fault = "its output varies, so it is timed without a check";
      return true;
    });
  }

  // A launch may find its answer there already, and a kernel that did nothing would then pass.
  void CheckIdleLaunches() {
    std::vector<std::pair<Candidate*, MemoryRecord*>> poisoned;
    Retry([&](Candidate& candidate) {
      std::vector<MemoryRecord>& memories = candidate.sample->memories;
      if (!candidate.failure.empty() || std::ranges::any_of(memories, &MemoryRecord::is_written))
        return false;
      MemoryRecord* output = nullptr;
      for (MemoryRecord& memory : memories) {
        memory.is_checked = !memory.is_read_only;
        if (memory.is_checked) output = &memory;
      }
      if (output == nullptr || candidate.sample->ordinal > 0 || !output->image.empty())
        return false;
      output->starts_poisoned = true;
      if (output->type == "uchar") output->type = ElementTypeOf(*output, "", recording_);
      // An integer may be an index or a count, which poison would make huge.
      output->starts_poisoned = IsFloating(output->type);
      if (output->starts_poisoned) poisoned.emplace_back(&candidate, output);
      return output->starts_poisoned;
    });
    for (const auto& [candidate, output] : poisoned)
      output->starts_poisoned = std::exchange(candidate->failure, "").empty();
  }

  // Replays the candidates for which `amend` returns true.
  void Retry(const std::function<bool(Candidate&)>& amend) {
    std::map<std::string, std::vector<Candidate*>> alike;
    for (Candidate& candidate : candidates_) {
      if (amend(candidate)) alike[ReplayKey(candidate)].push_back(&candidate);
    }
    if (alike.empty()) return;
    Suite suite = ReplayOf(recording_, program_, Samples::kAll);
    suite.arguments = {"--clock=events"};  // its test takes longer than most trials
    std::unique_ptr<WorkerProcess> worker;
    for (const auto& [key, group] : alike) {
      if (!worker) worker = Start(suite);
      Candidate& first = *group.front();
      Replay(*worker, first);
      for (Candidate* candidate : group) {
        candidate->failure = first.failure;
        candidate->sample->replayed_ns = first.sample->replayed_ns;
      }
      if (!first.failure.empty() && !first.is_wrong()) worker = nullptr;  // it may be in any state
    }
  }

  std::unique_ptr<WorkerProcess> Start(Suite& suite) {
    if (!parameters_) suite.environment[worker::kDescribeVariable] = "1";
    auto worker = std::make_unique<WorkerProcess>(suite);
    suite.environment.erase(worker::kDescribeVariable);
    const worker::Greeting greeting = worker->AwaitGreeting().value();
    const Setup setup = Setup::FromContext(greeting.document->at("context"));
    if (setup.device != recording_.Device()) {
      throw std::runtime_error(
          fmt::format("the program ran on {}, and the device that is asked for is {}",
                      recording_.Device(), setup.device));
    }
    if (!parameters_) parameters_ = greeting.parameters;
    if (!lock_) lock_.emplace(std::vector{setup});
    return worker;
  }

  static void Replay(WorkerProcess& worker, Candidate& candidate) {
    worker::Reply reply;
    const auto ask = [&](const worker::Request& request) {
      if (!reply.is_measured()) return;
      worker.Send(request);
      reply = worker.Receive();
    };
    ask(worker::Prepare{candidate.RunName()});
    double least = INFINITY;
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < kMostSlices && std::chrono::steady_clock::now() - start < kEnoughTime;
         ++i) {
      ask(worker::Slice{kSliceTime});
      least = std::min(least, reply.Figure(counters::kMedian).value_or(0));
    }
    ask(worker::Finish{{}, candidate.sample->ordinal == 0 ? kCheckTime : Seconds::zero()});
    candidate.sample->replayed_ns = least;
    candidate.failure = reply.is_measured() ? "" : reply.message;
  }

  Recording& recording_;
  const Suite& program_;
  std::vector<Candidate> candidates_;
  std::optional<std::map<std::string, std::vector<worker::ParameterFacts>>> parameters_;
  std::optional<DeviceLock> lock_;
};

}  // namespace

void TryReplays(Recording& recording, const Suite& program) {
  if (!recording.Weights().empty()) Trial(recording, program).Run();
}

}  // namespace clgate
