#include <gmock/gmock.h>

#include "gate/align/memory_types.hpp"
#include "gate/align/result.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

using ::testing::HasSubstr;

// Programs that work on one buffer of two words, and then download it.
class ResultTypes : public ::testing::Test {
 protected:
  using Pair = std::array<float, 2>;
  static constexpr flow::Box kWhole = {1, 0, sizeof(Pair)};

  // A launch of a kernel whose parameter has this type, or an upload for none.
  struct Write {
    std::string type;
    Pair after;
    uint64_t launches = 1;
  };

  static std::string BytesOf(const Pair& pair) {
    return {reinterpret_cast<const char*>(pair.data()), sizeof pair};
  }

  static Recording RecordingOf(const std::vector<Write>& writes) {
    const TemporaryFolder folder;
    flow::FlowWriter writer(folder.path() / "flow");
    const auto transfer = [&](flow::Step::Kind kind, const std::string& data) {
      writer.Add(
          {.kind = kind, .operands = {{.box = kWhole}}, .digest = BlobName(data), .content = data});
    };
    writer.Add({flow::Step::Kind::kCreate, {{.box = kWhole}}});
    Recording recording;
    std::string content;
    for (const auto& [type, after, launches] : writes) {
      const std::string before = std::exchange(content, recording.blobs.Add(BytesOf(after)));
      if (type.empty()) {
        transfer(flow::Step::Kind::kUpload, BytesOf(after));
        continue;
      }
      writer.Add({flow::Step::Kind::kLaunch, {{.box = kWhole}}, {1, 0, 0}, recording.uses.size()});
      const LaunchRecord launch{
          .arguments = {{.kind = ArgumentKind::kMemory, .size = sizeof(Pair)}},
          .memories = {
              {.bytes = sizeof(Pair), .before = before, .after = content, .values = type}}};
      recording.uses.push_back({.kernel = type, .samples = {launch}, .launches = launches});
    }
    transfer(flow::Step::Kind::kDownload, BytesOf(writes.back().after));
    writer.Close();
    recording.flows = {{recording.blobs.Add(ReadFile(folder.path() / "flow"))}};
    return recording;
  }

  static LaunchFinding Compared(const std::vector<Write>& base, const std::vector<Write>& next,
                                const Policy& policy = {}) {
    return CompareResults(RecordingOf(base), RecordingOf(next), policy, {}).finding;
  }

  // Of the same commands, where the last leaves this.
  static Status StatusWith(const std::vector<Write>& base, const Pair& result) {
    std::vector<Write> next = base;
    next.back().after = result;
    return Compared(base, next).status;
  }

  // As integers they differ by 1.
  static constexpr float kValue = 1.5F, kNext = 1.5F + 0x1p-23F;
};

TEST_F(ResultTypes, AreThoseOfTheLastWriter) {
  EXPECT_EQ(StatusWith({{"int", {1, 1}}, {"float2", {kValue, 2}}}, {kNext, 2}), Status::kSame);
  EXPECT_EQ(StatusWith({{"float", {1, 1}}, {"int", {kValue, 2}}}, {kNext, 2}), Status::kChanged);
}

TEST_F(ResultTypes, OfCastBytesHoldOnlyWhereTheKernelWrites) {
  for (const Write& first :
       {Write{"int", {kValue, 0}}, {"int", {kValue, 0}, 100}, {"", {kValue, 0}}}) {
    const std::vector<Write> base = {first, {"cast float", {kValue, kValue}}};
    EXPECT_EQ(StatusWith(base, {kValue, kNext}), Status::kSame) << first.type;
    EXPECT_EQ(StatusWith(base, {kNext, kValue}), Status::kChanged) << first.type;
  }
}

TEST_F(ResultTypes, AreUnknownOverPartsOfSeveral) {
  MemoryTypes types;
  types.NoteCopy({1, 0, 32}, "float4", true);
  types.NoteCopy({1, 32, 32}, R"({"i":"int","w":"float"})", true);
  EXPECT_EQ(types.Of({1, 4, 8}), "float");
  EXPECT_EQ(types.Of({1, 40, 8}), R"({"i":"int","w":"float"})");
  EXPECT_EQ(types.Of({1, 36, 8}), "");
  EXPECT_EQ(types.Of({1, 0, 64}), "");
}

TEST_F(ResultTypes, ThatTheHostRoundsOtherwiseGetAToleranceThatPasses) {
  const auto scaling = [](float input) {
    return std::vector<Write>{{"", {input, 0}}, {"float", {input, 2 * input}}};
  };
  const LaunchFinding finding = Compared(scaling(1.5F), scaling(1.5003F));
  EXPECT_EQ(finding.status, Status::kChanged);
  EXPECT_THAT(finding.reason, ::testing::ContainsRegex(
                                  "other data. That looks like rounding.* --tolerance 0.0002"));
  const Policy policy{.tolerance = RoundingToleranceOf(finding.problem.value_or(Problem()))};
  EXPECT_EQ(Compared(scaling(1.5F), scaling(1.5003F), policy).status, Status::kSame);
  EXPECT_FALSE(Compared(scaling(1.5F), scaling(1.6F)).problem);
  EXPECT_FALSE(Compared(scaling(5000), scaling(5001)).problem);
  // A further launch is no rounding, however little it changes.
  std::vector<Write> longer = scaling(1.5F);
  longer.push_back({"float", {1.5003F, 3}});
  EXPECT_FALSE(Compared(scaling(1.5F), longer).problem);
}

}  // namespace
}  // namespace clgate
