#include "gate/align/launch_trials.hpp"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cmath>

#include "gate/recording/data.hpp"

namespace clgate {
namespace {

// Integers of one declared type, which a replay compares just as the gate would.
bool HoldsPlainIntegers(const MemoryRecord& memory) {
  const ValueLayout layout(memory.values);
  return memory.values == memory.type && !layout.has_floats() && !layout.is_bytes();
}

// A replay checks plain integers by itself, and any output whose order may vary.
bool IsComparedHere(const LaunchRecord& launch) {
  const auto is_left_to_replay = [](const MemoryRecord& memory) {
    return !memory.is_checked || HoldsPlainIntegers(memory);
  };
  return !launch.ignores_order && launch.check_fault.empty() &&
         !std::ranges::all_of(launch.memories, is_left_to_replay);
}

LaunchRecord Unchecked(LaunchRecord launch) {
  for (MemoryRecord& memory : launch.memories) memory.is_checked = false;
  return launch;
}

class TrialRunner {
 public:
  TrialRunner(BlobFolders& blobs, const StartReplays& start_replays)
      : blobs_(blobs), start_replays_(start_replays) {}

  void Run(std::vector<LaunchTrial>& trials) {
    for (const LaunchTrial& trial : trials)
      AddCase(trial.kernel, IsComparedHere(trial.own) ? Unchecked(trial.own) : trial.own);
    std::vector<std::pair<LaunchTrial*, LaunchRecord>> doubtful;  // each with what it has left
    for (size_t i = 0; i < trials.size(); ++i) {
      LaunchTrial& trial = trials[i];
      if (!IsComparedHere(trial.own)) {
        trial.failure = replays().Check(NameOfCase(i));
        continue;
      }
      LaunchRecord ran = trial.own;
      trial.failure = TakeOutputs(i, ran);
      if (!trial.failure) Judge(trial, ran, [](const MemoryRecord&) { return RoundingNoise(); });
      if (MayBeNoise(trial, ran)) doubtful.emplace_back(&trial, ran);
    }

    replays_.reset();  // it holds the device's lock
    cases_.clear();
    for (const auto& [trial, ran] : doubtful) {
      for (const int sign : {1, -1})
        AddCase(trial->kernel, Unchecked(WithNudgedInputs(trial->base, sign)));
    }
    for (size_t i = 0; i < doubtful.size(); ++i)
      JudgeByNoise(*doubtful[i].first, doubtful[i].second, 2 * i);
  }

 private:
  using NoiseOf = std::function<RoundingNoise(const MemoryRecord& expected)>;

  void AddCase(const std::string& kernel, LaunchRecord launch) {
    launch.ordinal = 0;
    cases_.push_back(
        {.kernel = kernel, .samples = {std::move(launch)}, .number = cases_.size() + 1});
  }

  std::string NameOfCase(size_t i) const { return CaseNameOf(cases_[i], cases_[i].samples[0]); }

  Replays& replays() {
    if (!replays_) replays_ = start_replays_({blobs_, cases_});
    return *replays_;
  }

  Blob BlobOf(const std::string& name, const MemoryRecord& memory) const {
    return {{blobs_}, name, memory.bytes};
  }

  // Runs a case, and makes what it leaves the `after` of the checked memories of `launch`.
  std::optional<Problem> TakeOutputs(size_t i, LaunchRecord& launch) {
    const TemporaryFolder folder;
    worker::Export request{folder.path(), {}};
    for (const MemoryRecord& memory : launch.memories) {
      if (memory.is_checked) request.buffers.push_back(memory.name);
    }
    if (std::optional<Problem> failure = replays().Export(NameOfCase(i), request)) return failure;
    for (MemoryRecord& memory : launch.memories) {
      if (!memory.is_checked) continue;
      memory.after =
          blobs_.Add(MappedFile(folder.path() / worker::Export::FileOf(memory.name)).bytes());
      if (memory.image.empty()) memory.type = ReplayTypeOf(memory, {blobs_});
    }
    return std::nullopt;
  }

  std::optional<Problem> FaultOf(const LaunchTrial& trial, const LaunchRecord& ran,
                                 const NoiseOf& noise_of) const {
    std::optional<Problem> gravest;
    for (size_t i = 0; i < ran.memories.size(); ++i) {
      const MemoryRecord& wanted = trial.own.memories[i];
      if (wanted.after == ran.memories[i].after) continue;
      const Blob expected = BlobOf(wanted.after, wanted);
      std::optional<Problem> fault =
          ExpectedData(expected.bytes(), wanted.values, trial.tolerance, noise_of(wanted))
              .FaultIn(BlobOf(ran.memories[i].after, wanted).bytes(), wanted.name);
      if (fault && (!gravest || NeededTolerance(*fault) > NeededTolerance(*gravest)))
        gravest = std::move(fault);
    }
    return gravest;
  }

  void Judge(LaunchTrial& trial, const LaunchRecord& ran, const NoiseOf& noise_of) const {
    trial.failure = FaultOf(trial, ran, noise_of);
    if (!trial.failure) trial.own = ran;
  }

  bool MayBeNoise(const LaunchTrial& trial, const LaunchRecord& ran) const {
    const auto most = [&](const MemoryRecord& wanted) {
      return MostNoiseIn(BlobOf(wanted.after, wanted).bytes(), ValueLayout(wanted.values));
    };
    return trial.failure && trial.failure->kind == Problem::Kind::kWrongOutput &&
           trial.tolerance.stated == 0 && !FaultOf(trial, ran, most);
  }

  LaunchRecord WithNudgedInputs(LaunchRecord launch, int sign) {
    for (MemoryRecord& memory : launch.memories) {
      if (const ValueLayout layout(memory.values); layout.has_floats() && !memory.before.empty())
        memory.before = blobs_.Add(Nudged(BlobOf(memory.before, memory).bytes(), layout, sign));
    }
    for (ArgumentRecord& argument : launch.arguments) {
      argument.value = boost::algorithm::hex_lower(
          Nudged(boost::algorithm::unhex(argument.value), ValueLayout(argument.type), sign));
    }
    return launch;
  }

  // The base's two nudged launches are the cases from `first` on.
  void JudgeByNoise(LaunchTrial& trial, const LaunchRecord& ran, size_t first) {
    LaunchRecord up = trial.base, down = trial.base;
    if (TakeOutputs(first, up) || TakeOutputs(first + 1, down)) return;
    Judge(trial, ran, [&](const MemoryRecord& wanted) {
      const auto same = std::ranges::find_if(trial.base.memories, [&](const MemoryRecord& old) {
        return old.is_checked && old.after == wanted.after && old.bytes == wanted.bytes;
      });
      if (same == trial.base.memories.end()) return RoundingNoise();
      const auto place = static_cast<size_t>(same - trial.base.memories.begin());
      return NoiseIn(
          BlobOf(wanted.after, wanted).bytes(), BlobOf(up.memories[place].after, wanted).bytes(),
          BlobOf(down.memories[place].after, wanted).bytes(), ValueLayout(wanted.values));
    });
  }

  BlobFolders& blobs_;
  const StartReplays& start_replays_;
  std::vector<UseRecord> cases_;
  std::unique_ptr<Replays> replays_;  // of those
};

}  // namespace

double NeededTolerance(const Problem& fault) {
  const double tolerance = RoundingToleranceOf(fault);
  return tolerance > 0 ? tolerance : INFINITY;
}

void RunTrials(std::vector<LaunchTrial>& trials, BlobFolders& blobs,
               const StartReplays& start_replays) {
  TrialRunner(blobs, start_replays).Run(trials);
}

}  // namespace clgate
