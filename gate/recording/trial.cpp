#include "gate/recording/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>

#include "gate/recording/data.hpp"
#include "gate/recording/replayer.hpp"
#include "gate/recording/source_facts.hpp"
#include "gate/recording/workload_text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/image_names.hpp"

namespace clgate {
namespace {

// For finding an output that varies. Later samples mostly get the one check at the end.
constexpr Seconds kCheckTime{0.01};
constexpr size_t kLongestCause = 400;

struct Candidate {
  const UseRecord* use;
  LaunchRecord* sample;
  std::optional<Problem> failure = {};  // of its last replay

  std::string Name() const { return CaseNameOf(*use, *sample); }
  bool is_wrong() const { return failure && failure->is_wrong_result(); }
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
  for (LaunchRecord& earlier : sample.setup) NameByPosition(earlier);
}

// What the parameters that take this memory say that it holds. Those that may write it go first,
// and must agree.
std::string ValuesOf(const LaunchRecord& sample, size_t place,
                     const std::vector<worker::ParameterFacts>& parameters) {
  const MemoryRecord& memory = sample.memories[place];
  std::array<std::set<std::string>, 2> types;  // of the writers, and of the readers
  for (size_t i = 0; i < sample.arguments.size(); ++i) {
    const ArgumentRecord& argument = sample.arguments[i];
    if (argument.kind != ArgumentKind::kMemory || argument.memory != place) continue;
    const image_names::Channel* const channel =
        argument.image.empty()
            ? nullptr
            : image_names::EntryFor(argument.image.at(flow::kChannel), image_names::kChannels);
    const std::string type = channel != nullptr ? channel->scalar : parameters[i].element;
    const size_t stride = ValueLayout(type).stride();
    types.at(parameters[i].is_read_only ? 1 : 0)
        .insert(argument.offset % stride == 0 && memory.bytes % stride == 0 ? type : "");
  }
  const std::set<std::string>& first = types[0].empty() ? types[1] : types[0];
  return first.size() == 1 ? *first.begin() : "";
}

void NameAndType(LaunchRecord& sample, std::vector<worker::ParameterFacts> parameters,
                 const Recording& recording) {
  parameters.resize(sample.arguments.size());
  for (size_t place = 0; place < sample.memories.size(); ++place) {
    MemoryRecord& memory = sample.memories[place];
    memory.is_read_only = !memory.is_written();
    memory.values = memory.image.empty() ? ValuesOf(sample, place, parameters) : memory.type;
    if (memory.image.empty()) memory.type = ReplayTypeOf(memory, recording);
  }
  for (size_t i = sample.arguments.size(); i-- > 0;) {
    ArgumentRecord& argument = sample.arguments[i];
    argument.name = parameters[i].name;
    if (!parameters[i].element.starts_with(worker::kCastPrefix))
      argument.type = parameters[i].element;
    if (argument.kind != ArgumentKind::kMemory) continue;
    MemoryRecord& memory = sample.memories.at(argument.memory);
    if (!argument.name.empty()) memory.name = argument.name;
    memory.is_read_only &= parameters[i].is_read_only;
  }
}

// Whether the later is the first again, and differs only in finding its answer there already.
bool Repeats(const LaunchRecord& later, const LaunchRecord& first) {
  if (later.ordinal == 0 || later.memories.size() != first.memories.size() ||
      std::ranges::any_of(later.memories, &MemoryRecord::is_written))
    return false;
  LaunchRecord again = later;
  for (size_t i = 0; i < first.memories.size(); ++i) {
    if (later.memories[i].after != first.memories[i].after) return false;
    again.memories[i] = first.memories[i];
  }
  return ReplayKey(again) == ReplayKey(first);
}

std::string OnOneLine(const std::string& cause) {
  std::string line = cause.substr(0, kLongestCause);
  std::ranges::replace(line, '\n', ' ');
  return ValidUtf8(line) + (cause.size() > kLongestCause ? "..." : "");
}

class Trial {
 public:
  Trial(Recording& recording, const Suite& program) : recording_(recording), program_(program) {
    for (UseRecord& use : recording.uses) {
      for (LaunchRecord& sample : use.samples) {
        if (!sample.not_replayable_reason.empty()) continue;
        NameByPosition(sample);
        candidates_.push_back({&use, &sample});
      }
    }
  }

  void Run() {
    Retry([](Candidate&) { return true; });
    for (const Candidate& candidate : candidates_)
      NameAndType(*candidate.sample, (*parameters_)[candidate.Name()], recording_);
    LoosenChecks();
    CheckIdleLaunches();
    for (const Candidate& candidate : candidates_) {
      candidate.sample->not_replayable_reason =
          candidate.failure ? OnOneLine(Worded(*candidate.failure, Audience::kUserOfRecording))
                            : "";
      candidate.sample->is_replay_wrong = candidate.is_wrong();
    }
  }

 private:
  // From the exact bytes to a tolerance, to any order, to no check.
  void LoosenChecks() {
    Retry([](Candidate& candidate) { return candidate.is_wrong(); });
    Retry([](Candidate& candidate) {
      candidate.sample->ignores_order |= candidate.is_wrong();
      return candidate.is_wrong();
    });
    Retry([](Candidate& candidate) {
      if (!candidate.is_wrong()) return false;
      candidate.sample->ignores_order = false;
      candidate.sample->check_fault = candidate.sample->has_variables
                                          ? "no kept launch gives its program-scope variables "
                                            "their values, so it is timed without a check"
                                          : "its output varies, so it is timed without a check";
      return true;
    });
  }

  // A launch may find its answer there already, and a kernel that did nothing would then pass.
  void CheckIdleLaunches() {
    std::vector<std::pair<Candidate*, MemoryRecord*>> poisoned;
    Retry([&](Candidate& candidate) {
      std::vector<MemoryRecord>& memories = candidate.sample->memories;
      if (candidate.failure || std::ranges::any_of(memories, &MemoryRecord::is_written))
        return false;
      MemoryRecord* output = nullptr;
      for (MemoryRecord& memory : memories) {
        memory.is_checked = !memory.is_read_only;
        if (memory.is_checked) output = &memory;
      }
      if (output == nullptr || candidate.sample->ordinal > 0 || !output->image.empty())
        return false;
      output->starts_poisoned = true;
      output->type = ReplayTypeOf(*output, recording_);
      // An integer may be an index or a count, which poison would make huge.
      output->starts_poisoned = ValueLayout(output->type).has_floats();
      if (output->starts_poisoned) poisoned.emplace_back(&candidate, output);
      return output->starts_poisoned;
    });
    for (const auto& [candidate, output] : poisoned)
      output->starts_poisoned = !std::exchange(candidate->failure, std::nullopt);
  }

  // Replays the candidates for which `amend` returns true.
  void Retry(const std::function<bool(Candidate&)>& amend) {
    std::map<std::string, std::vector<Candidate*>> alike;
    for (Candidate& candidate : candidates_) {
      if (!amend(candidate)) continue;
      const LaunchRecord& first = candidate.use->samples.front();
      const bool repeats = first.not_replayable_reason.empty() && Repeats(*candidate.sample, first);
      alike[candidate.use->kernel + ReplayKey(repeats ? first : *candidate.sample)].push_back(
          &candidate);
    }
    if (alike.empty()) return;
    Replayer replayer(recording_, program_, /*describes_kernels=*/!parameters_);
    if (!parameters_) Describe(replayer);
    for (const auto& [key, group] : alike) {
      const Candidate& first = *group.front();
      const bool is_doubtful = first.sample->ordinal == 0 || first.sample->uses_atomics;
      double least_ns = 0;
      const std::optional<Problem> failure =
          replayer.CheckAndTime(first.Name(), is_doubtful ? kCheckTime : Seconds::zero(), least_ns);
      for (Candidate* candidate : group) {
        candidate->failure = failure;
        candidate->sample->replayed_ns = least_ns;
      }
    }
  }

  void Describe(Replayer& replayer) {
    const worker::Greeting& greeting = replayer.greeting();
    const std::string device = Setup::FromContext(greeting.document->at("context")).device;
    if (device != recording_.Device()) {
      throw std::runtime_error(
          fmt::format("the program ran on {}, and the device that is asked for is {}",
                      recording_.Device(), device));
    }
    parameters_.emplace();
    for (const auto& [run_name, parameters] : greeting.parameters)
      (*parameters_)[PlainName(run_name)] = parameters;
  }

  Recording& recording_;
  const Suite& program_;
  std::vector<Candidate> candidates_;
  std::optional<std::map<std::string, std::vector<worker::ParameterFacts>>> parameters_;
};

}  // namespace

void TryReplays(Recording& recording, const Suite& program) {
  NoteSourceFacts(recording);
  if (!recording.Weights().empty()) Trial(recording, program).Run();
}

}  // namespace clgate
