#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Oclgrind : public Sandbox {
 protected:
  // It interprets each work-item, so the sizes are small.
  void ExpectClean(const std::string& settings, const std::string& command) const {
    if (!Exists(OCLGRIND)) GTEST_SKIP() << "oclgrind is not installed";
    EXPECT_THAT(Shell(settings + " " OCLGRIND " --data-races --log log " + command +
                      " --device oclgrind --preset smoke --benchmark_dry_run"),
                Exits(0, "0 skipped, 0 failed"));
    EXPECT_EQ(Read("log"), "");
  }
};

// It cannot run two contexts at once.
TEST_F(Oclgrind, FindsNoBadAccessOrRaceInTheKernelsForAGpu) {
  ExpectClean("", "clgate-bench --axis threads=1");
}

TEST_F(Oclgrind, NorInVecmatWithTwoColumnsToAGroup) {
  ExpectClean("", "clgate-bench --benchmark_filter=vecmat/variant:tuned --axis batch=5,9");
}

TEST_F(Oclgrind, NorInThoseForACpu) {
  ExpectClean("ALTER_CPU=1",
              "altered-bench --benchmark_filter='variant:(tuned|stream|sum|float|integer)' --axis "
              "threads=1");
}

TEST_F(Oclgrind, NorInTheCacheEvictor) {
  ExpectClean("OCLGRIND_GLOBAL_MEM_SIZE=2000000",
              "clgate-bench --cache cold --benchmark_filter=launch");
}

TEST_F(Oclgrind, NorInTheExamples) {
  for (const char* example : {"blur --axis n=16", "matmul --axis n=32", "reduction --axis n=20000",
                              "sparse", "square --axis size=256"}) {
    ExpectClean("", std::string("clgate-bench --workload '" SOURCE_FOLDER "/examples/'") + example);
  }
}

}  // namespace
}  // namespace clgate::test
