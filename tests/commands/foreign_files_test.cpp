// Google Benchmark files that other projects wrote. They are not ours to hand on, so these tests
// are skipped where CLGATE_FOREIGN_RESULTS does not hold them.

#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class ForeignFiles : public Sandbox {
 protected:
  Finished Run(const std::string& words) const {
    return Shell("v=$PWD/v.json; cd '" FOREIGN_RESULTS "'; clgate compare --json \"$v\" " + words);
  }

  Finished WithItself(const std::string& name) const {
    return Run("real/" + name + ".json real/" + name + ".json");
  }
};

TEST_F(ForeignFiles, SoundOnesShowNoRegressionAgainstThemselves) {
  if (!Exists(FOREIGN_RESULTS)) GTEST_SKIP() << "no " FOREIGN_RESULTS;
  for (const auto& [name, cases] :
       std::map<std::string, size_t>{{"2017_microbench_daxpy", 8},
                                     {"2019_boost_histogram", 4},
                                     {"2021_exotic_duplicate_names", 60},
                                     {"2022_ssciwr_bigo", 65},
                                     {"2023_ecs_windows_zero_cpu", 173},
                                     {"2026_dtoa_v194_macos", 234},
                                     {"2026_viewer_v195_mixed_units", 154}}) {
    EXPECT_THAT(WithItself(name), Exits(0)) << name;
    EXPECT_EQ(Statuses().size(), cases) << name;
  }
  for (const auto& [name, cases] :
       std::map<std::string, size_t>{{"2018_scope_gpu_repetitions_no_run_type", 31},
                                     {"2022_jitregex_aggregates_nan", 4},
                                     {"2026_coulomb_v185_aggregates_only", 8}}) {
    EXPECT_THAT(WithItself(name), ::testing::AnyOf(Exits(0), Exits(4))) << name;
    EXPECT_EQ(Statuses().size(), cases) << name;
  }
}

TEST_F(ForeignFiles, UnsoundOnesNeverPass) {
  if (!Exists(FOREIGN_RESULTS)) GTEST_SKIP() << "no " FOREIGN_RESULTS;
  EXPECT_THAT(WithItself("2018_microbench_cudnn_errors"), Exits(3, "273 broken"));
  EXPECT_THAT(WithItself("2022_ecs_empty"), Exits(3, "Nothing was compared"));
  for (const char* name : {"2018_microbench_truncated_after_error", "2023_learned_truncated_nan"}) {
    EXPECT_THAT(WithItself(name), Exits(2, "the run did not finish: the file ends at line"));
  }
}

TEST_F(ForeignFiles, ChangesAreThoseOfComparePy) {
  if (!Exists(FOREIGN_RESULTS)) GTEST_SKIP() << "no " FOREIGN_RESULTS;
  Run("google/test1_run1.json google/test1_run2.json");
  for (const auto& [name, change] : std::map<std::string, double>{{"BM_SameTimes", 0},
                                                                  {"BM_2xFaster", -0.5},
                                                                  {"BM_2xSlower", 1},
                                                                  {"BM_10PercentSlower", 0.1},
                                                                  {"BM_100xSlower", 99},
                                                                  {"BM_100xFaster", -0.99},
                                                                  {"BM_NotBadTimeUnit", -0.9},
                                                                  {"BM_DifferentTimeUnit", -1}}) {
    EXPECT_NEAR(Judged(name)["change"], change, 1e-6) << name;
  }
  EXPECT_THAT(Run("google/test2_run.json --families BM_Z.ro BM_O.e"),
              Exits(0, "4 faster; geometric mean -50.0%"));
}

}  // namespace
}  // namespace clgate::test
