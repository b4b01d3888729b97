#include "gate/align/commands_replay.hpp"

#include <list>

namespace clgate {
namespace {

// So few values, such as an energy, may show little of a program's chaos by chance. Chaos does not
// ebb, so they get that of the earlier downloads from their place.
constexpr uint64_t kMostBytesOfProbe = 256;

class NotReplayable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Gives each step of a side the base's random inputs.
class Substitution {
 public:
  Substitution(const Dataflow& side, const Dataflow& base, const Randomness& randomness)
      : side_(side), base_(base), randomness_(randomness) {
    for (const auto& [place, input] : base.inputs()) places_[input] = place;
    if (UploadsOf(side) != UploadsOf(base))
      throw NotReplayable("the two sides' random uploads differ in their sizes or number");
  }

  // The step's values live until the next call.
  flow::Step At(size_t index) {
    flow::Step step = side_.flow()[index];
    if (step.is_download()) {
      downloaded_[step.digest] = index + 1;
      step.digest = step.content = {};
    }
    values_.clear();
    if (step.kind == flow::Step::Kind::kUpload) FindData(index, step);
    for (size_t i = 0; step.kind == flow::Step::Kind::kLaunch && i < step.operands.size(); ++i) {
      const auto input = side_.inputs().find({index, i});
      if (input == side_.inputs().end()) continue;
      // A further launch gets the last of the base's values.
      const auto [base_step, operand] = std::prev(places_.upper_bound(input->second))->second;
      std::string_view& value = step.operands[i].value;
      value = values_.emplace_back(randomness_.WithVaryingWords(
          input->second, std::string(value), base_.flow()[base_step].operands[operand].value));
    }
    return step;
  }

 private:
  static std::set<std::pair<uint64_t, size_t>> UploadsOf(const Dataflow& side) {
    std::set<std::pair<uint64_t, size_t>> uploads;
    for (const auto& [place, input] : side.inputs()) {
      if (side.flow()[place.first].kind == flow::Step::Kind::kUpload)
        uploads.emplace(input.group, input.rank);
    }
    return uploads;
  }

  void FindData(size_t index, flow::Step& upload) {
    if (const auto input = side_.inputs().find({index, 0}); input != side_.inputs().end()) {
      const flow::Step original = base_.flow()[places_.at(input->second).first];
      if (randomness_.HasSteadyWords(input->second)) {
        upload.content = values_.emplace_back(randomness_.WithVaryingWords(
            input->second, std::string(upload.content), original.content));
        upload.digest = values_.emplace_back(BlobName(upload.content));
      } else {
        std::tie(upload.digest, upload.content) = std::pair{original.digest, original.content};
      }
    } else if (const auto earlier = downloaded_.find(upload.digest);
               earlier != downloaded_.end() && !upload.digest.empty() &&
               !randomness_.IsSteady(upload.digest)) {
      upload.earlier_step = earlier->second;
      return;
    }
    if (upload.content.empty())
      throw NotReplayable(
          "there was no room to keep the data of an upload, which --record-limit gives");
  }

  const Dataflow& side_;
  const Dataflow& base_;
  const Randomness& randomness_;
  std::map<RandomInput, std::pair<size_t, size_t>> places_;  // in the base
  std::map<std::string_view, size_t> downloaded_;            // the latest step's number, by digest
  std::list<std::string> values_;
};

// Nudges the floats in a side's uploads and values. An upload has the type of the first parameter
// that takes its memory.
class Nudging {
 public:
  explicit Nudging(const Dataflow& side) : side_(side) {}

  // The step's data lives until the next call.
  flow::Step Of(flow::Step step, int sign) {
    data_.clear();
    if (step.kind == flow::Step::Kind::kUpload && !step.content.empty()) {
      const ValueLayout layout(TypeOfMemory(step.box().memory));
      if (step.box().offset % layout.stride() != 0) return step;
      step.content = data_.emplace_back(Nudged(step.content, layout, sign));
      step.digest = data_.emplace_back(BlobName(step.content));
    }
    const UseRecord* const use = side_.UseOf(step);
    for (size_t i = 0; use != nullptr && i < step.operands.size(); ++i) {
      if (step.operands[i].kind != flow::Operand::Kind::kValue) continue;
      const ValueLayout layout(FirstOf(*use).arguments.at(i).type);
      step.operands[i].value = data_.emplace_back(Nudged(step.operands[i].value, layout, sign));
    }
    return step;
  }

 private:
  const std::string& TypeOfMemory(uint64_t memory) {
    for (; !types_.contains(memory) && seen_ < side_.flow().size(); ++seen_) {
      const flow::Step step = side_.flow()[seen_];
      const UseRecord* const use = side_.UseOf(step);
      for (size_t i = 0; use != nullptr && i < FirstOf(*use).arguments.size(); ++i) {
        const ArgumentRecord& argument = FirstOf(*use).arguments[i];
        if (argument.kind == ArgumentKind::kMemory)
          types_.try_emplace(step.operands.at(i).box.memory,
                             FirstOf(*use).memories.at(argument.memory).values);
      }
    }
    return types_[memory];
  }

  const Dataflow& side_;
  size_t seen_ = 0;  // of the steps
  std::map<uint64_t, std::string> types_;
  std::list<std::string> data_;
};

// Writes the commands, and names the case of each use that they launch.
void WriteCommands(const Dataflow& side, Substitution steps, int nudge, worker::RunFlow& request) {
  if (side.recording().is_flow_cut) throw NotReplayable("the program has too many commands to log");
  flow::FlowWriter commands(request.commands);
  Nudging nudging(side);
  request.run_names.resize(side.recording().uses.size());
  std::map<uint64_t, uint64_t> programs;  // by use
  for (size_t i = 0; i < side.flow().size(); ++i) {
    const flow::Step step = steps.At(i);
    for (const auto& [kind, box, value] : step.operands) {
      if (kind == flow::Operand::Kind::kIndirect ||
          (kind == flow::Operand::Kind::kMemory && box.memory == 0))
        throw NotReplayable("it uses memory that the recorder cannot follow");
    }
    if (const UseRecord* const use = side.UseOf(step); step.kind == flow::Step::Kind::kLaunch) {
      if (use == nullptr || !FirstOf(*use).not_replayable_reason.empty() ||
          programs.try_emplace(step.use, step.program).first->second != step.program)
        throw NotReplayable((use != nullptr ? use->kernel : "a kernel") + " cannot be replayed");
      request.run_names[step.use] = CaseNameOf(*use, FirstOf(*use));
    }
    commands.Add(nudge != 0 ? nudging.Of(step, nudge) : step);
  }
  commands.Close();
}

}  // namespace

CommandsReplay::CommandsReplay(const Dataflow& side, const Dataflow& base,
                               const Randomness& randomness, const StartReplays& start_replays,
                               ReplayInputs inputs) {
  worker::RunFlow request{
      folder_.path() / "commands", folder_.path() / "downloads", {}, inputs.unwritten_byte};
  try {
    WriteCommands(side, Substitution(side, base, randomness), inputs.nudge, request);
  } catch (const NotReplayable& cause) {
    fault_ = cause.what();
    return;
  }
  if (const std::optional<Problem> problem = start_replays(side.recording())->RunFlow(request)) {
    fault_ = Worded(*problem, Audience::kUserOfRecording);
    return;
  }
  result_.Append(request.downloads);
  std::map<size_t, flow::Step> by_step;
  for (size_t i = 0; i < result_.size(); ++i) by_step[result_[i].earlier_step - 1] = result_[i];
  downloads_ = side.downloads();
  for (Download& download : downloads_) {
    download.digest = by_step.at(download.step).digest;
    download.content = by_step.at(download.step).content;
  }
}

std::map<size_t, DownloadNoise> NoiseOfDownloads(const Dataflow& base, const Randomness& randomness,
                                                 const StartReplays& start_replays) {
  const CommandsReplay up(base, base, randomness, start_replays, {.nudge = 1});
  if (!up.fault().empty()) return {};
  const CommandsReplay down(base, base, randomness, start_replays, {.nudge = -1});
  std::map<size_t, DownloadNoise> noise;
  // By memory, offset, size and type.
  std::map<std::tuple<uint64_t, uint64_t, uint64_t, std::string>, RoundingNoise> last_chaos;
  for (size_t i = 0; i < down.downloads().size(); ++i) {
    const Download& plain = base.downloads()[i];
    const std::string_view higher = up.downloads()[i].content, lower = down.downloads()[i].content;
    if (higher.empty() || lower.empty()) continue;
    const ValueLayout layout(plain.type);
    DownloadNoise& own = noise[plain.step];
    own = {NoiseIn(plain.content, higher, lower, layout, plain.influences.coarsest_step),
           ChaosIn(plain.content, higher, lower, layout)};
    if (plain.box.bytes() > kMostBytesOfProbe) continue;
    RoundingNoise& last =
        last_chaos[{plain.box.memory, plain.box.offset, plain.box.bytes(), plain.type}];
    for (size_t member = 0; member < last.size(); ++member)
      own.chaos[member].absolute = std::max(own.chaos[member].absolute, last[member].absolute);
    last = own.chaos;
  }
  return noise;
}

}  // namespace clgate
