#include "io/text.hpp"
#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class BenchFlags : public Sandbox {
 protected:
  nlohmann::json Rows(const std::string& flags) const {
    EXPECT_THAT(Shell("$TOY --benchmark_filter=alpha --benchmark_out=r.json " + flags), Exits(0));
    return ReadJson("r.json")["benchmarks"];
  }
};

TEST_F(BenchFlags, MinTimeTakesEveryVersionsSpelling) {
  for (const std::string time : {"0.00195", "0.00195s", "20x"}) {
    EXPECT_EQ(Rows("--max-time 1m --benchmark_min_time=" + time)[0]["iterations"], 20) << time;
  }
}

TEST_F(BenchFlags, MaxTimeEndsACaseThatMinTimeWouldNot) {
  EXPECT_LT(Rows("--benchmark_min_time=1000000000x --max-time 10ms")[0]["iterations"], 1000000000);
}

TEST_F(BenchFlags, RepetitionsGetTheirAggregates) {
  const nlohmann::json rows = Rows("--benchmark_repetitions=3 --benchmark_min_time=2x");
  ASSERT_EQ(rows.size(), 7);
  EXPECT_EQ(rows[2]["repetition_index"], 2);
  EXPECT_EQ(rows[4]["name"], "alpha/size:16/manual_time_median");
  EXPECT_EQ(rows[4]["median_ns"], 100000);
  EXPECT_EQ(Rows("--benchmark_repetitions=3 --benchmark_report_aggregates_only=true").size(), 4);
}

TEST_F(BenchFlags, AnAxisIsReplaced) {
  const nlohmann::json rows = Rows("--axis size=3,1Ki --benchmark_dry_run");
  EXPECT_EQ(rows[0]["name"], "alpha/size:3/manual_time");
  EXPECT_EQ(rows[1]["name"], "alpha/size:1024/manual_time");
}

TEST_F(BenchFlags, TheSeedChangesTheInputs) {
  const auto fingerprint = [&](const std::string& seed) {
    return Rows("--benchmark_dry_run --seed " + seed)[0]["fingerprint"];
  };
  EXPECT_EQ(fingerprint("1"), fingerprint("1"));
  EXPECT_NE(fingerprint("1"), fingerprint("2"));
}

TEST_F(BenchFlags, MistakesAreNamedAndExit2) {
  for (const auto& [flags, message] : std::map<std::string, std::string>{
           {"--sise 3", "unknown argument '--sise'"},
           {"--preset huge", "--preset"},
           {"--axis colour=1", "no workload has an axis 'colour'"},
           {"--axis size=4MB", "size cannot be '4MB'"},
           {"--axis size=0", "size must be 1 or more"},
           {"--shard 3/2", "3/2"},
           {"--max-time 5", "not a duration"},
           {"'--benchmark_filter=('", "not a regular expression"},
           {"--benchmark_out_format=yaml", "yaml"},
           {"--benchmark_out=absent/r.json", "cannot write absent/r.json"}}) {
    EXPECT_THAT(Shell("$TOY " + flags), Exits(2, message));
  }
}

TEST_F(BenchFlags, AFilterThatMatchesNothingIsNoPass) {
  EXPECT_THAT(Shell("$TOY --benchmark_filter=omega"), Exits(3, "no case is selected"));
}

TEST_F(BenchFlags, TheTableFits120ColumnsAndALogHasNoEscapeCodes) {
  const Finished run = Shell(
      "clgate-bench --preset smoke --benchmark_filter='seed|saxpy' "
      "--benchmark_repetitions=2 --axis wg=16,100000");
  ASSERT_THAT(run, Exits(0, "skipped: work-group size"));
  for (const std::string_view line : Split(run.output, '\n')) EXPECT_LE(line.size(), 120) << line;
  EXPECT_EQ((run.output + run.errors).find_first_of("\x1b\r"), std::string::npos);
}

TEST_F(BenchFlags, ATerminalShowsTheTimeLeft) {
  EXPECT_THAT(Shell("TERM=xterm script --quiet --return --command '$TOY' /dev/null"),
              Exits(0, "\x1b[K[2/3, ETA "));
}

}  // namespace
}  // namespace clgate::test
