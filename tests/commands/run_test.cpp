#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using RunCommand = Sandbox;

TEST_F(RunCommand, JoinsFreshProcessesInOneFile) {
  ASSERT_THAT(Shell("clgate run $TOY --out=r.json --processes 3 -- --benchmark_min_time 2x"),
              Exits(0, "checked beta/size:16 100 us"));
  const nlohmann::json results = ReadJson("r.json");
  ASSERT_EQ(results["benchmarks"].size(), 9);
  EXPECT_EQ(results["benchmarks"][0]["process_index"], 0);
  EXPECT_EQ(results["benchmarks"][8]["process_index"], 2);
  EXPECT_EQ(results["context"]["arguments"], nlohmann::json({"--benchmark_min_time", "2x"}));
}

TEST_F(RunCommand, TakesMoreProcessesOnACpu) {
  const std::string run =
      " clgate run $TOY --out r.json -- --benchmark_dry_run --benchmark_filter=beta";
  ASSERT_THAT(Shell("ALTER_CPU=1" + run), Exits(0));
  EXPECT_EQ(ReadJson("r.json")["benchmarks"].size(), 10);
  ASSERT_THAT(Shell("ALTER_GPU=1 CLGATE_DEVICE=gpu" + run), Exits(0));
  EXPECT_EQ(ReadJson("r.json")["benchmarks"].size(), 5);
}

TEST_F(RunCommand, AWrongResultOrACrashIsBrokenByName) {
  for (const auto& [fault, message] : {std::pair{"wrong", "wrong result: out[15]"},
                                       {"crash", "the suite was killed by signal 6"}}) {
    EXPECT_THAT(Shell(std::string("TOY_FAULT=") + fault +
                      " clgate run $TOY --out r.json -- --benchmark_dry_run"),
                Exits(3, std::string("broken beta/size:16 ") + message));
    EXPECT_EQ(ReadJson("r.json")["benchmarks"][0]["median_ns"], 100000);
  }
}

TEST_F(RunCommand, AnotherProgramsFailureIsBrokenThoughItExits0) {
  Write("times", "a 100\nb 0\n");
  EXPECT_THAT(Shell("clgate run plain-benchmark --out r.json"), Exits(3, "told to fail"));
}

TEST_F(RunCommand, AProgramThatMeasuresNothingIsBroken) {
  EXPECT_THAT(Shell("clgate run true --out r.json"), Exits(3));
  EXPECT_THAT(Shell("clgate run plain-benchmark --out r.json"), Exits(3));
}

TEST_F(RunCommand, MistakesExit2BeforeAnyMeasuring) {
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"run $TOY --out absent/r.json", "cannot write absent/r.json"},
           {"run ./absent --out r.json", "there is no such file"},
           {"run $TOY", "--out is required"},
           {"run $TOY --out r.json --processes 0", "--processes"},
           {"run $TOY --out r.json -- --sise 3", "unknown argument '--sise'"},
           {"", "see --help"}}) {
    EXPECT_THAT(Shell("clgate " + words), AllOf(Exits(2, message), Not(Says("Process 1"))));
  }
}

}  // namespace
}  // namespace clgate::test
