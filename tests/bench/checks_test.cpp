// Spoils one kernel at a time, and expects the workload's check to notice.

#include "io/arguments.hpp"
#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

struct Sabotage {
  const char* name;
  const char* flags;
  const char* from;
  const char* to;
  const char* message;
};

class Checks : public Sandbox, public ::testing::WithParamInterface<Sabotage> {};

TEST_P(Checks, Catch) {
  const Sabotage& sabotage = GetParam();
  const Finished run = Shell(
      ShellLine({"env", std::string("ALTER_FROM=") + sabotage.from,
                 std::string("ALTER_TO=") + sabotage.to}) +
      " altered-bench --preset smoke --benchmark_out=r.json --benchmark_filter=" + sabotage.flags);
  ASSERT_THAT(run, Says("altered the source"));
  EXPECT_THAT(run, Exits(3, "0 measured"));
  const nlohmann::json row = ReadJson("r.json")["benchmarks"][0];
  EXPECT_EQ(row["error_occurred"], true);
  EXPECT_THAT(row["error_message"].get<std::string>(),
              AllOf(HasSubstr("wrong result: "), HasSubstr(sabotage.message)));
  EXPECT_FALSE(row.contains("median_ns"));
  EXPECT_EQ(row["real_time"], 0);
}

INSTANTIATE_TEST_SUITE_P(
    Kernel, Checks,
    ::testing::Values(
        Sabotage{"MultiplyThatSkipsHalf", "^multiply/variant:naive/size:1001", "if (i < size) r",
                 "if (i < size / 2) r", "r[500] is NaN, expected "},
        Sabotage{"MultiplyThatWritesNaN", "^multiply/variant:naive/size:1001", "= a[i] * b[i]",
                 "= i == 7 ? NAN : a[i] * b[i]", "r[7] is NaN"},
        Sabotage{"MultiplyOffByOneBit", "^multiply/variant:naive/size:1001", "= a[i] * b[i]",
                 "= as_float(as_uint(a[i] * b[i]) ^ (i == 9))", "r[9] is "},
        Sabotage{"MultiplyWithoutItsTail", "^multiply/variant:tuned/size:1001", "v == size / WIDTH",
                 "v > size", "r[992] is NaN"},
        Sabotage{"StreamWithoutItsShortBatch", "stream/variant:naive/size:1001", "if (i < size) r",
                 "if (i < size && size > 1) r", "r[1000] is "},
        Sabotage{"SaxpyThatSkipsHalf", "saxpy/variant:naive/size:1001", "if (i < size) y",
                 "if (i < size / 2) y", "y[500] is "},
        Sabotage{"SaxpyThatWritesNaN", "saxpy/variant:tuned/size:1001", "[v] += f *",
                 "[v] += NAN *", "y[0] is NaN"},
        Sabotage{"VecmatOnTheWrongColumn", "vecmat/variant:naive/size:1028", "b[col * rows",
                 "b[(col == 5 ? 6 : col) * rows", "c[5] is "},
        Sabotage{"VecmatWithoutOneTermIn8Ki", "vecmat/variant:tuned --axis size=8193",
                 "i < rows; ++i) sum", "i < rows - 1; ++i) sum", "c[0] is "},
        Sabotage{"SeedSearchThatLosesAHit", "seed_search/variant:naive", "i < end; ++i",
                 "i < end - 1; ++i", "expected seed "},
        Sabotage{"SeedSearchIn32Bits", "seed_search/variant:naive", "draws_match(offset + i,",
                 "draws_match((uint)(offset + i),", "hits["},
        Sabotage{"SlicesFilledWithTheWrongZ", "slices", "(first_z + slice)", "(first_z)",
                 "volume[121] is 0, expected 1"},
        Sabotage{"ProgramWithAnotherResult", "program/variant:cached", "u + 1", "u + 2", "out[0]"},
        Sabotage{"PeakThatStopsEarly", "'peak/variant:(float|integer)'", "step < steps",
                 "step + 32 < steps", "out[0] is "}),
    [](const auto& tested) { return tested.param.name; });

using Failures = Sandbox;

TEST_F(Failures, RightEarlyLaunchesDoNotCoverForLaterOnes) {
  EXPECT_THAT(Shell("TOY_FAULT=stale $TOY --benchmark_min_time=2x"),
              Exits(3, "out[15] is 4294967295"));
}

TEST_F(Failures, LeaveTheOtherCasesAlone) {
  EXPECT_THAT(Shell("TOY_FAULT=wrong $TOY --benchmark_min_time=2x --benchmark_repetitions=3"),
              Exits(3, "2 measured, 0 skipped, 1 failed"));
}

TEST_F(Failures, ABuildErrorShowsItsLog) {
  EXPECT_THAT(Shell("ALTER_FROM='a[i]' ALTER_TO=undeclared_name altered-bench --preset smoke "
                    "--benchmark_filter=^multiply/"),
              AllOf(Exits(3, "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE"),
                    Says("multiply.cl"), Says("undeclared_name")));
}

TEST_F(Failures, TheCacheEvictorIsBuiltLikeAnyOtherProgram) {
  EXPECT_THAT(Shell("ALTER_FROM=1664525u ALTER_TO=undeclared_name altered-bench --cache cold "
                    "--preset smoke --benchmark_filter=launch"),
              AllOf(Exits(3, "evict.cl"), Says("undeclared_name")));
}

}  // namespace
}  // namespace clgate::test
