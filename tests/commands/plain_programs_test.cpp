#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using PlainProgram = Sandbox;

constexpr const char* kGateOnTimes =
    "clgate gate plain-benchmark plain-benchmark --new-env PLAIN_TIMES=new --json v.json";

TEST_F(PlainProgram, ABannerIsNoCase) {
  Write("times", "a 100\n");
  Write("suite", "#!/bin/sh\necho Using device $$; plain-benchmark \"$@\"; echo Goodbye\n");
  EXPECT_THAT(Shell("chmod +x suite; clgate gate ./suite ./suite --json v.json"), Exits(0));
  EXPECT_EQ(ReadJson("v.json")["cases"].size(), 1);
}

TEST_F(PlainProgram, OneThatIsNoBenchmarkIsToldSo) {
  for (const std::string program : {"true", "echo", "ls"}) {
    EXPECT_THAT(Shell("p=" + program + "; clgate gate $p $p"),
                Exits(program == "ls" ? 2 : 3, "is not a Google Benchmark program"));
  }
}

TEST_F(PlainProgram, CasesThatDifferInASuffixKeepTheirFigures) {
  Write("times", "a/min_time:1 100\na/min_time:2 500\n");
  Write("new", "a/min_time:2 500\na/min_time:1 500\n");
  EXPECT_THAT(Shell(kGateOnTimes), AllOf(Exits(1, "1 slower, 1 same"), Says("+400.0%")));
  Shell(
      "plain-benchmark --benchmark_out=1.json; PLAIN_TIMES=new plain-benchmark "
      "--benchmark_out=2.json");
  EXPECT_THAT(Shell("clgate compare 1.json 2.json"), Exits(1, "1 slower, 1 same"));
}

TEST_F(PlainProgram, IsFilteredInOurSyntax) {
  Write("times", "a1 100\nb 100\n");
  EXPECT_THAT(Shell(R"(clgate baseline save plain-benchmark --filter 'a\d')"), Exits(0));
  EXPECT_THAT(Shell("clgate baseline check plain-benchmark"), Exits(0, "pass: 1 same;"));
  EXPECT_THAT(Shell(R"(clgate baseline save plain-benchmark --filter '\d')"), Exits(0));
}

TEST_F(PlainProgram, ThreadedTimesOfTwoLibraryVersionsGetANote) {
  const std::string rows = R"("benchmarks": [{"name": "a/threads:4", "real_time": 5}]})";
  Write("1.json", R"({"context": {}, )" + rows);
  Write("2.json", R"({"context": {"library_version": "v1.9.1"}, )" + rows);
  EXPECT_THAT(Shell("clgate compare 1.json 2.json"), Says("times threaded cases"));
  EXPECT_THAT(Shell("clgate compare 2.json 2.json"),
              AllOf(Exits(0), Not(Says("times threaded cases"))));
}

}  // namespace
}  // namespace clgate::test
