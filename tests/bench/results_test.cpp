#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using ResultFile = Sandbox;

TEST_F(ResultFile, HasTheEventsTimesToTheNanosecond) {
  ASSERT_THAT(Shell("$TOY --benchmark_min_time=5x --benchmark_out=r.json"), Exits(0));
  const nlohmann::json row = ReadJson("r.json")["benchmarks"][0];
  for (const char* counter : {"median_ns", "min_ns", "p90_ns", "transfer_ns"}) {
    EXPECT_EQ(row[counter], 100000) << counter;
  }
  EXPECT_DOUBLE_EQ(row["real_time"], 100000);
  EXPECT_EQ(row["kernel_ns"], 0);
  EXPECT_EQ(row["queue_ns"], 7);
  EXPECT_EQ(row["bytes_per_second"], 1e7);
  EXPECT_FALSE(row.contains("flops_per_second"));
}

TEST_F(ResultFile, SaysHowItWasMeasured) {
  ASSERT_THAT(Shell("ALTER_NAME=abc ALTER_DRIVER=7.7 POCL_MEMORY_LIMIT=2 MY_TOKEN=secret "
                    "$TOY --seed 9 --benchmark_dry_run --benchmark_out=r.json"),
              Exits(0));
  const nlohmann::json context = ReadJson("r.json")["context"];
  EXPECT_EQ(context["device"], "abc");
  EXPECT_EQ(context["driver"], "7.7");
  EXPECT_THAT(context["driver_library"].get<std::string>(), HasSubstr("libpocl"));
  EXPECT_EQ(context["clock"], "events");
  EXPECT_EQ(context["cache"], "warm");
  EXPECT_EQ(context["seed"], 9);
  EXPECT_EQ(context["arguments"], nlohmann::json({"--seed", "9", "--benchmark_dry_run"}));
  EXPECT_EQ(context["environment"]["POCL_MEMORY_LIMIT"], "2");
  EXPECT_THAT(Read("r.json"), Not(HasSubstr("secret")));
}

TEST_F(ResultFile, FingerprintsTheWorkAndNotTheLaunchShape) {
  ASSERT_THAT(Shell("clgate-bench --preset smoke --benchmark_filter=^multiply/variant:naive "
                    "--axis wg=0,64 --benchmark_out=r.json"),
              Exits(0));
  const nlohmann::json rows = ReadJson("r.json")["benchmarks"];
  EXPECT_EQ(rows[0]["fingerprint"], rows[1]["fingerprint"]);
  EXPECT_NE(rows[1]["fingerprint"], rows[2]["fingerprint"]);
  EXPECT_EQ(rows[0]["median_ns"], rows[0]["kernel_ns"]);
}

TEST_F(ResultFile, HasTheWorkloadsOwnCounters) {
  ASSERT_THAT(Shell("clgate-bench --preset smoke --benchmark_filter='vecmat|seed' "
                    "--benchmark_out=r.json"),
              Exits(0));
  const nlohmann::json rows = ReadJson("r.json")["benchmarks"];
  const auto figure = [](const nlohmann::json& row, const char* key) {
    return row.value(key, 0.0);
  };
  EXPECT_DOUBLE_EQ(rows[0]["speedup"], figure(rows[0], "host_ns") / figure(rows[0], "median_ns"));
  EXPECT_DOUBLE_EQ(rows.back()["seeds_per_second"], 5001e9 / figure(rows.back(), "median_ns"));
}

TEST_F(ResultFile, IsReadByComparePy) {
  if (!Exists(COMPARE_PY)) GTEST_SKIP() << "Google Benchmark's compare.py is not installed";
  const std::string suite = " $TOY --benchmark_min_time=2x --benchmark_repetitions=3 ";
  ASSERT_THAT(Shell(suite + "--benchmark_out=a.json && TOY_FAULT=slow clgate run $TOY --out b.json "
                            "-- --benchmark_min_time=2x"),
              Exits(0));
  EXPECT_THAT(Shell("/usr/bin/python3 " COMPARE_PY " --no-color benchmarks a.json b.json"),
              AllOf(Exits(0, "alpha/size:16/manual_time +0.0000"),
                    Says("beta/size:16/manual_time +1.0000")));
}

}  // namespace
}  // namespace clgate::test
