#include "gate/align/alignment.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/file.hpp"
#include "protocol/hash.hpp"
#include "recorder/ledger.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

using ::testing::HasSubstr;

// Stores the bytes in the folder's data/, and returns their name.
std::string AddData(std::string_view bytes, const std::filesystem::path& folder) {
  std::string name = BlobName(bytes) + ".bin";
  CreateFolder(folder / recorder::kDataFolder);
  WriteFile(folder / recorder::kDataFolder / name, bytes);
  return name;
}

// One launch that turns its input into its output. Each is 64 times one letter.
struct Stage {
  std::string kernel;
  char output;
  std::string program = "1";
  char value = 0;
};

// A program that uploads `input`, runs the stages in a chain, and downloads the last output.
struct Chain {
  std::vector<Stage> stages;
  char input = 'i';
  char second_input = 0;  // in a second run, where that differs
  bool downloads = true;
};

// Stands in for the device. It fails each launch that it is asked to check, or passes each.
class ScriptedReplays : public Replays {
 public:
  explicit ScriptedReplays(bool are_right) : are_right_(are_right) {}
  std::optional<Problem> Check(const std::string& /*name*/) override {
    return are_right_ ? std::nullopt
                      : std::optional(Problem{Problem::Kind::kWrongOutput, "out[0] is 2"});
  }
  std::optional<Problem> Export(const std::string& name,
                                const worker::Export& /*request*/) override {
    return Check(name);
  }
  std::optional<Problem> RunFlow(worker::RunFlow /*request*/) override {
    return Problem{.detail = "there is no device"};
  }

 private:
  bool are_right_;
};

class Aligning : public ::testing::Test {
 protected:
  Recording RecordingOf(const Chain& chain) const {
    Recording recording{{{folder_.path()}}};
    char before = chain.input;
    for (const auto& [kernel, output, program, value] : chain.stages) {
      const MemoryRecord in{.bytes = 64,
                            .type = "int",
                            .before = Data(before),
                            .after = Data(before),
                            .name = "in",
                            .is_read_only = true,
                            .data_varies = chain.second_input != 0};
      const MemoryRecord out{.bytes = 64,
                             .type = "int",
                             .after = Data(output),
                             .name = "out",
                             .values = "int",
                             .is_checked = true};
      const LaunchRecord launch{
          .program = {program, "sources", {{"kernel.cl"}}},
          .global = {16},
          .arguments = {{.kind = ArgumentKind::kMemory, .size = 64, .name = "in"},
                        {.kind = ArgumentKind::kMemory, .memory = 1, .size = 64, .name = "out"},
                        {.kind = ArgumentKind::kValue,
                         .value = fmt::format("{:02x}", value),
                         .name = "value"}},
          .memories = {in, out},
          .weight = 1,
          .replayed_ns = 100};
      recording.uses.push_back({.kernel = kernel,
                                .device = "card",
                                .samples = {launch},
                                .launches = 1,
                                .device_ns = 100,
                                .second_launches = 1});
      before = output;
    }
    recording.flows = {{FlowOf(chain, chain.input, before)}};
    if (chain.second_input != 0)
      recording.second_flows = {{FlowOf(chain, chain.second_input, '?')}};
    return recording;
  }

  static Alignment Of(const Recording& base, const Recording& next, const Policy& policy = {},
                      bool are_replays_right = false) {
    return Align(base, next, policy, {[=](const Recording&) {
                   return std::make_unique<ScriptedReplays>(are_replays_right);
                 }});
  }

  Alignment Of(const Chain& base, const Chain& next, const Policy& policy = {},
               bool are_replays_right = false) const {
    return Of(RecordingOf(base), RecordingOf(next), policy, are_replays_right);
  }

  static auto Finds(Status status, const std::string& text = "") {
    return AllOf(::testing::Field(&LaunchFinding::status, status),
                 ::testing::Field(&LaunchFinding::reason, HasSubstr(text)));
  }

  std::string Data(char letter) const { return AddData(std::string(64, letter), folder_.path()); }

  const Chain base_{{{"first", 'a'}, {"second", 'b'}}};

 private:
  std::string FlowOf(const Chain& chain, char input, char result) const {
    flow::FlowWriter writer(folder_.path() / "flow");
    const auto whole = [](uint64_t memory) { return flow::Operand{.box = {memory, 0, 64}}; };
    const auto transfer = [&](flow::Step::Kind kind, uint64_t memory, char letter) {
      const std::string data(64, letter);
      writer.Add(
          {.kind = kind, .operands = {whole(memory)}, .digest = BlobName(data), .content = data});
    };
    for (uint64_t memory = 1; memory <= chain.stages.size() + 1; ++memory)
      writer.Add({flow::Step::Kind::kCreate, {whole(memory)}});
    transfer(flow::Step::Kind::kUpload, 1, input);
    for (uint64_t use = 0; use < chain.stages.size(); ++use) {
      const Stage& stage = chain.stages[use];
      writer.Add(
          {flow::Step::Kind::kLaunch,
           {whole(use + 1), whole(use + 2), {flow::Operand::Kind::kValue, {}, {&stage.value, 1}}},
           {16, 0, 0},
           use,
           Hash(stage.program)});
    }
    if (chain.downloads) transfer(flow::Step::Kind::kDownload, chain.stages.size() + 1, result);
    writer.Close();
    return AddData(ReadFile(folder_.path() / "flow"), folder_.path());
  }

  TemporaryFolder folder_;
};

TEST_F(Aligning, AnUnchangedProgramHasNoFinding) {
  const Alignment aligned = Of(base_, base_);
  EXPECT_TRUE(aligned.findings.empty());
  EXPECT_THAT(aligned.result.finding,
              Finds(Status::kSame, "1 download matches the base's to the last bit"));
}

TEST_F(Aligning, HoldsAnEditedKernelToTheBasesOutput) {
  const Alignment aligned =
      Of(base_, {{{"first", 'x', "2"}, {"second", 'y'}}}, {}, /*are_replays_right=*/true);
  EXPECT_EQ(aligned.next.uses.at(0).samples.at(0).memories.at(1).after, Data('a'));
  EXPECT_TRUE(aligned.findings.empty());
}

TEST_F(Aligning, BlamesAWrongKernelAloneAndStillTimesIt) {
  const Alignment aligned = Of(base_, {{{"first", 'x', "2"}, {"second", 'y'}}});
  EXPECT_THAT(aligned.findings,
              ElementsAre(Pair("first", Finds(Status::kBroken, "wrong result: out[0] is 2"))));
  EXPECT_FALSE(aligned.result.is_host_fault);
  EXPECT_EQ(aligned.next.uses.at(0).samples.at(0).memories.at(1).after, Data('x'));
}

TEST_F(Aligning, BlamesTheHostForOtherValuesOrDataAndNoKernel) {
  const Alignment other_value = Of(base_, {{{"first", 'a'}, {"second", 'y', "1", 7}}});
  EXPECT_TRUE(other_value.findings.empty());
  EXPECT_THAT(other_value.result.finding,
              Finds(Status::kChanged,
                    "launch 1 of second, and the new side does so with another value for 'value'"));
  const Alignment other_data = Of(base_, {{{"first", 'x'}, {"second", 'y'}}, 'j'});
  EXPECT_TRUE(other_data.findings.empty());
  EXPECT_THAT(other_data.result.finding, Finds(Status::kChanged,
                                               "uploads 64 bytes at offset 0 (for 'in' of first), "
                                               "and the new side does so with other data"));
  EXPECT_TRUE(other_data.result.is_host_fault);
}

TEST_F(Aligning, ExcusesAnOutputThatOnlyKernelsReadIfTheResultMatches) {
  const Alignment aligned = Of(base_, {{{"first", 'x', "2"}, {"second", 'b', "2"}}});
  EXPECT_THAT(aligned.findings.at("first"),
              Finds(Status::kSkipped, "all the results that depend on it match"));
  EXPECT_EQ(aligned.result.finding.status, Status::kSame);
}

TEST_F(Aligning, AnAcceptedKernelExcusesTheDownloadsThatDependOnIt) {
  const Policy policy{.rules = {{.cases = Pattern("first"), .changed = true}}};
  const Alignment aligned = Of(base_, {{{"first", 'x', "2"}, {"second", 'y'}}}, policy);
  EXPECT_EQ(aligned.next.uses.at(0).samples.at(0).memories.at(1).after, Data('x'));
  EXPECT_EQ(aligned.findings.at("first").status, Status::kAccepted);
  EXPECT_EQ(aligned.result.finding.status, Status::kAccepted);
}

// As floats, 'cccc' is about 4 times 'bbbb'.
TEST_F(Aligning, HoldsAStatedIntegerTypeToTheLastBit) {
  const auto status = [&](const Policy& policy) {
    std::array sides = {RecordingOf(base_), RecordingOf({{{"first", 'a'}, {"second", 'c'}}})};
    for (Recording& side : sides) side.uses[1].samples[0].memories[1].values = "float";
    return Of(sides[0], sides[1], policy).result.finding.status;
  };
  Policy policy{.tolerance = 10};
  EXPECT_EQ(status(policy), Status::kSame);
  policy.rules = {{.cases = Pattern("second"), .types = {{"out", "int"}}}};
  EXPECT_EQ(status(policy), Status::kChanged);
}

TEST_F(Aligning, FindsAResultThatIsLost) {
  EXPECT_THAT(
      Of(base_, {{{"first", 'a'}}}).result.finding,
      Finds(Status::kChanged, "the base makes launch 1 of second, and the new side does not"));
}

TEST_F(Aligning, LeavesRenamedAndFusedKernelsToTheTotalAndTheResult) {
  const Alignment aligned = Of(base_, {{{"fused", 'b', "2"}}});
  EXPECT_THAT(aligned.findings,
              ::testing::Each(Pair(::testing::_, Finds(Status::kSkipped, "by the total"))));
  EXPECT_EQ(aligned.findings.size(), 3);
  EXPECT_EQ(aligned.result.finding.status, Status::kSame);
  EXPECT_THAT(Of(base_, {{{"fused", 'y', "2"}}}).result.finding,
              Finds(Status::kChanged, "first part at a new kernel"));
}

TEST_F(Aligning, AFusedKernelMayKeepEitherName) {
  for (const std::string name : {"first", "second"}) {
    const Alignment aligned = Of(base_, {{{name, 'b', "2"}}});
    EXPECT_EQ(aligned.next.uses.at(0).number, 2) << name;
    EXPECT_THAT(aligned.findings, ::testing::Each(Pair(::testing::_, Finds(Status::kSkipped))))
        << name;
  }
}

TEST_F(Aligning, WithNoDownloadNothingConfirmsAChange) {
  const Chain silent{.stages = base_.stages, .downloads = false};
  EXPECT_EQ(
      Of(silent, {.stages = {{"first", 'a'}}, .downloads = false}).findings.at("second").status,
      Status::kChanged);
  EXPECT_EQ(Of(silent, {.stages = {{"first", 'a'}, {"second", 'y', "1", 7}}, .downloads = false})
                .findings.at("second")
                .status,
            Status::kChanged);
  EXPECT_EQ(Of(silent, {.stages = {{"first", 'a'}, {"other", 'y', "2"}}, .downloads = false})
                .result.finding.status,
            Status::kUndecided);
}

TEST_F(Aligning, ComparesTheFlowWhereInputsAreRandom) {
  const Chain random{base_.stages, 'i', 'j'};
  EXPECT_THAT(Of(random, {{{"first", 'x'}, {"second", 'y'}}, 'k'}).result.finding,
              Finds(Status::kSame, "the flow of data"));
  EXPECT_THAT(Of(random, {{{"second", 'x'}, {"first", 'y'}}, 'k'}).result.finding,
              Finds(Status::kUndecided, "since there is no device"));
}

TEST_F(Aligning, HostBackedMemoryIsNoOtherCall) {
  Recording next = RecordingOf({{{"first", 'x'}, {"second", 'y'}}, 'k'});
  next.uses[0].samples[0].memories[0].place = "host";
  EXPECT_TRUE(Of(RecordingOf({base_.stages, 'i', 'j'}), next).findings.empty());
}

TEST_F(Aligning, AnEditedKernelThatCannotBeReplayedNeedsAMatchingDownload) {
  const auto status = [&](const Chain& before, const Chain& after) {
    std::array sides = {RecordingOf(before), RecordingOf(after)};
    for (Recording& side : sides) side.uses[1].samples[0].not_replayable_reason = "it takes a pipe";
    return Of(sides[0], sides[1]).result.finding.status;
  };
  const std::vector<Stage> edited = {{"first", 'a'}, {"second", 'b', "2"}};
  EXPECT_EQ(status(base_, {edited}), Status::kSame);
  EXPECT_EQ(
      status({.stages = base_.stages, .downloads = false}, {.stages = edited, .downloads = false}),
      Status::kUndecided);
  EXPECT_EQ(status({base_.stages, 'i', 'j'}, {{{"first", 'x'}, {"second", 'y', "2"}}, 'k'}),
            Status::kUndecided);
}

TEST_F(Aligning, MissesALaunchThatCanNoLongerBeReplayed) {
  Recording next = RecordingOf(base_);
  next.uses[0].samples[0].not_replayable_reason = "it takes a pipe";
  EXPECT_EQ(Of(RecordingOf(base_), next).findings.at("first").status, Status::kMissing);
}

TEST_F(Aligning, NamesAKernelThatHasMovedToAnotherDevice) {
  Recording next = RecordingOf(base_);
  next.uses[1].device = "host";
  EXPECT_THAT(Of(RecordingOf(base_), next).findings.at("second"),
              Finds(Status::kChanged, "it ran on card, and runs on host now"));
}

TEST_F(Aligning, PairsKernelsOfOneNameByTheirCode) {
  Recording base = RecordingOf({{{"map", 'a', "1"}, {"map", 'b', "2"}}});
  base.uses[1].number = 2;
  Recording next = base;
  std::swap(next.uses[0].samples, next.uses[1].samples);
  const Alignment aligned = Of(base, next);
  EXPECT_TRUE(aligned.findings.empty());
  EXPECT_EQ(aligned.next.uses[0].number, 2);
}

}  // namespace

}  // namespace clgate
