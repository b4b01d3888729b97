#include "gate/align/alignment.hpp"

#include <gmock/gmock.h>

#include "gate/recording/data.hpp"

namespace clgate {
namespace {

class Aligning : public ::testing::Test {
 protected:
  // One launch of a kernel that fills the buffer "out" with this byte.
  UseRecord Filling(const std::string& kernel, char byte) const {
    const MemoryRecord out{.bytes = 64,
                           .type = "int",
                           .after = AddData(std::string(64, byte), folder_.path()),
                           .name = "out",
                           .is_checked = true};
    const LaunchRecord launch{
        .global = {16},
        .arguments = {{.kind = ArgumentKind::kMemory, .size = 64, .name = "out"}},
        .memories = {out},
        .weight = 1,
        .replayed_ns = 100};
    return {.kernel = kernel,
            .samples = {launch},
            .launches = 1,
            .device_ns = 100,
            .second_launches = 1};
  }

  Alignment Of(std::vector<UseRecord> base, std::vector<UseRecord> next,
               const Policy& policy = {}) const {
    const auto no_device = [](const Recording&) -> std::unique_ptr<Replays> {
      throw std::logic_error("nothing here needs a replay");
    };
    const BlobFolders blobs{{folder_.path()}};
    return Align({blobs, std::move(base)}, {blobs, std::move(next)}, policy, no_device, true);
  }

  static std::string ExpectedOutput(const UseRecord& use) {
    return use.samples.at(0).memories.at(0).after;
  }

  const TemporaryFolder folder_;
};

TEST_F(Aligning, HoldsTheNewSideToTheBasesOutput) {
  const Alignment aligned = Of({Filling("fill", 1)}, {Filling("fill", 2)});
  EXPECT_EQ(ExpectedOutput(aligned.next.uses.at(0)), ExpectedOutput(Filling("fill", 1)));
  EXPECT_TRUE(aligned.findings.empty());
}

TEST_F(Aligning, LeavesAnAcceptedChangeItsOwnOutput) {
  const Policy policy{.rules = {{.cases = Pattern("fill"), .changed = true}}};
  const Alignment aligned = Of({Filling("fill", 1)}, {Filling("fill", 2)}, policy);
  EXPECT_EQ(ExpectedOutput(aligned.next.uses.at(0)), ExpectedOutput(Filling("fill", 2)));
  EXPECT_EQ(aligned.findings.at("fill").status, Status::kAccepted);
}

TEST_F(Aligning, FindsAResultThatIsLost) {
  const Alignment aligned = Of({Filling("first", 1), Filling("second", 2)}, {Filling("first", 1)});
  EXPECT_EQ(aligned.findings.at("second").status, Status::kChanged);
}

TEST_F(Aligning, LeavesARenamedKernelToTheTotal) {
  const Alignment aligned = Of({Filling("fill", 1)}, {Filling("paint", 1)});
  EXPECT_EQ(aligned.findings.at("fill").status, Status::kSkipped);
  EXPECT_EQ(aligned.findings.at("paint").status, Status::kSkipped);
}

TEST_F(Aligning, MissesALaunchThatCanNoLongerBeReplayed) {
  UseRecord next = Filling("fill", 1);
  next.samples[0].not_replayable_reason = "it takes a pipe";
  EXPECT_EQ(Of({Filling("fill", 1)}, {next}).findings.at("fill").status, Status::kMissing);
}

}  // namespace
}  // namespace clgate
