#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

// CLGATE_NO_SPACER stands in for a suite from a clgate that has no spacer.
class Spacer : public Sandbox {
 protected:
  Finished OnAGpu(const std::string& line) const {
    return Shell("export ALTER_GPU=1 CLGATE_DEVICE=gpu TOY_FAULT=spacer; " + line);
  }

  static inline const std::string kSuite = " $TOY --processes 2 ";
  static inline const std::string kBriefly = " -- --benchmark_min_time=2x";
};

TEST_F(Spacer, IsLeftOutOfALiveGateUnlessBothSidesHaveIt) {
  for (const auto& [flags, nanoseconds] :
       std::map<std::string, int>{{"", 200'000},
                                  {"--base-env CLGATE_NO_SPACER=1", 100'000},
                                  {"--new-env CLGATE_NO_SPACER=1", 100'000}}) {
    EXPECT_THAT(OnAGpu("clgate gate $TOY $TOY --json v.json --filter beta " + flags),
                AllOf(Exits(0, "1 same"), Not(Says("spacer"))));
    EXPECT_EQ(Judged("beta/size:16")["base"], nanoseconds) << flags;
  }
}

TEST_F(Spacer, IsLeftOutForABaselineThatHasNone) {
  ASSERT_THAT(OnAGpu("CLGATE_NO_SPACER=1 clgate baseline save" + kSuite + kBriefly), Exits(0));
  EXPECT_THAT(OnAGpu("clgate baseline check --stored" + kSuite), Exits(0, "3 same"));
  ASSERT_THAT(OnAGpu("clgate baseline save --filter beta" + kSuite), Exits(0));
  EXPECT_THAT(OnAGpu("clgate baseline check --stored" + kSuite), Exits(0, "3 same"));
}

TEST_F(Spacer, IsNamedWhenOnlyOneFileHasIt) {
  ASSERT_THAT(OnAGpu("CLGATE_NO_SPACER=1 clgate run --out a.json" + kSuite + kBriefly +
                     " && clgate run --out b.json" + kSuite + kBriefly),
              Exits(0));
  EXPECT_THAT(Shell("clgate compare a.json b.json"), Exits(1, "Only the new side has a spacer"));
}

}  // namespace
}  // namespace clgate::test
