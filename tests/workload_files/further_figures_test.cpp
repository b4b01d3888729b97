// Build time, and what a GPU's management library tells.

#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

class FurtherFigures : public TwoSides {
 protected:
  const std::string on_card_ =
      kScriptedTimes + "export LD_LIBRARY_PATH=\"$DOUBLES/nvml-Event\" TIMER_BUS=27; ";

  nlohmann::json Row(const std::string& settings, const std::string& flags = "") const {
    WriteWorkload();
    EXPECT_THAT(
        Shell(settings +
              "clgate-bench --workload w.json --benchmark_dry_run --benchmark_out=r.json " + flags),
        Exits(0));
    return ReadJson("r.json").at("benchmarks").at(0);
  }
};

TEST_F(FurtherFigures, BuildTimeIsMeasuredOnRequestAndPastTheCache) {
  const std::string own_cache = "export POCL_CACHE_DIR=\"$PWD/cache\"; ";
  EXPECT_FALSE(Row(own_cache).contains("build_ns"));
  const auto compiled = [&] {
    return std::stoi(Shell("find cache -name twice.so | wc -l").output);
  };
  const int before = compiled();
  EXPECT_GT(Row(own_cache, "--measure build_ns").at("build_ns"), 0);
  EXPECT_EQ(compiled(), before + 1);
}

TEST_F(FurtherFigures, ANeighbourCountsForTheBuildTime) {
  WriteSide("base");
  WriteSide("new", "{}", kTwice + Kernel("", "other"));
  EXPECT_THAT(Shell("clgate gate base new --metric build_ns --threshold 100000%"),
              AllOf(Exits(0, "5 rounds"), Says("on build_ns")));
}

TEST_F(FurtherFigures, AreThoseOfTheRightCard) {
  const nlohmann::json row = Row(on_card_ + "NVML_THROTTLE_EVERY=1 ", "--measure energy_joules");
  EXPECT_EQ(row.at("clock_mhz"), 1500);
  EXPECT_EQ(row.at("throttling"), "heat");
  EXPECT_THAT(row.at("energy_joules").get<double>(), AllOf(::testing::Gt(0), ::testing::Le(1)));
  EXPECT_FALSE(Row(on_card_).contains("throttling"));
  EXPECT_FALSE(Row(on_card_ + "TIMER_BUS=28 ").contains("clock_mhz"));
}

TEST_F(FurtherFigures, ThrottlingIsReadFromAnOlderDriverToo) {
  const std::string older = "LD_LIBRARY_PATH=\"$DOUBLES/nvml-Throttle\" NVML_THROTTLE_EVERY=1 ";
  EXPECT_EQ(Row(on_card_ + older).value("throttling", ""), "heat");
}

TEST_F(FurtherFigures, ThrottledTurnsAreDroppedUnlessAllAre) {
  WriteSide("base");
  const std::string gate = on_card_ + "clgate gate base base --new-env NVML_THROTTLE_EVERY=";
  EXPECT_THAT(Shell(gate + "3"), AllOf(Exits(0, "The GPU throttled in"), Says("and 0 count")));
  EXPECT_THAT(Shell(gate + "1"), Exits(0, "Of those, 0 were dropped"));
}

}  // namespace
}  // namespace clgate::test
