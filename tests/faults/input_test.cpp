#include "io/limits.hpp"
#include "tests/faults/fault_sandbox.hpp"

namespace clgate::test {
namespace {

std::string Repeated(const std::string& text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

class Inputs : public FaultSandbox {
 protected:
  // Every reader of JSON, on x.json.
  void ExpectAllToRefuse(const std::string& cause) const {
    for (const char* command : {"clgate compare x.json x.json", "clgate history add x.json",
                                "clgate history import x.json", "clgate report x.json --out r.html",
                                "clgate merge x.json", "clgate history steps --config x.json",
                                "mkdir -p h; ln -f x.json h; clgate history steps --history h",
                                "clgate-bench --workload x.json"}) {
      EXPECT_THAT(Shell(command), AllOf(Exits(2, "x.json"), Says(cause))) << command;
    }
  }
};

TEST_F(Inputs, PastALimitAreRefused) {
  Shell("truncate --size=257M x.json");
  ExpectAllToRefuse("over the limit of 256 MiB");
  EXPECT_THAT(Shell("clgate compare /dev/zero /dev/zero"), Exits(2, "over the limit of 256 MiB"));
  Write("x.json", R"({"benchmarks": )" + Repeated("[", 100'000) + Repeated("]", 100'000) + "}");
  ExpectAllToRefuse("100 levels of nesting");
  Write("x.json", R"({"benchmarks": [)" + Repeated("0,", kLongestList) + "0]}");
  ExpectAllToRefuse("1000000 entries in a list");
  Write("x.json", "{" + Repeated(R"("a": 0,)", kMostKeys) + R"("b": 0})");
  ExpectAllToRefuse("10000 keys in an object");
}

TEST_F(Inputs, BracketsInTextAndCommentsAreNoNesting) {
  const std::string brackets = Repeated("[", 200);
  WriteTimes("a.json", {{"\\\"" + brackets + "\\", {100}}});
  Write("clgate.json", "// " + brackets + " \"\n/* " + brackets + " */ {}");
  EXPECT_THAT(Shell("clgate compare a.json a.json"), Exits(0, "1 same"));
}

TEST_F(Inputs, ALongNameOrPatternOverflowsNoStack) {
  WriteTimes("a.json", {{Repeated("a", kLongestName - 20), {100}}});
  EXPECT_THAT(Shell("clgate compare a.json a.json --filter '^.*$'"), Exits(0));
  WriteTimes("b.json", {{Repeated("a", 200'000), {100}}});
  EXPECT_THAT(Shell("clgate compare b.json b.json --filter '^.*$'"),
              Exits(2, "over the limit of 4096 bytes"));
  EXPECT_THAT(Shell("clgate compare a.json a.json --filter '" + Repeated("(", 9000) + "'"),
              Exits(2, "1000 groups"));
}

TEST_F(Inputs, TextThatIsNotUtf8IsNamed) {
  const std::string text = R"({"context": {}, "benchmarks": [{"name": "caf)"
                           "\xE9"
                           R"("}]})";
  Write("x.json", text);
  ExpectAllToRefuse("UTF-8");
  Shell("echo '{\"benchmarks\": []}' | iconv -t UTF-16 > x.json");
  ExpectAllToRefuse("UTF-16");
}

TEST_F(Inputs, AsWindowsSavesThemAndInAGermanLocaleGiveTheSameResult) {
  const std::string everything =
      "clgate-bench --workload w.json --benchmark_list_tests; clgate baseline check w.json "
      "--machine m --stored "
      "--filter n:100 --json v.json >&2; grep -e checked -e threshold v.json; clgate "
      "merge kept.json;"
      "clgate compare a.json b.json; clgate history steps; clgate report --out r.html --csv "
      "/dev/stdout";
  WriteWorkload(
      R"({"let": {"half": "0.5"}, "check": {"expect": {"out": {"each": "(i + 1) / half"}}}})");
  Write("clgate.json", "{\n\"threshold\": \"9999999.5%\"\n}\n");
  WriteTimes("a.json", {{"caf\u00e9", {100.25, 101.5}}}, {{"date", "2026-01-01"}});
  WriteTimes("b.json", {{"caf\u00e9", {102.25, 103.5}}});
  ASSERT_THAT(Shell("clgate baseline save w.json --machine m --processes 1 -- --benchmark_dry_run "
                    "&& clgate history add a.json --machine m &&"
                    "clgate compare a.json b.json --json kept.json"),
              Exits(0));
  const auto outcome = [&](const std::string& prefix) { return Shell(prefix + everything).output; };
  const std::string clean = outcome("");
  EXPECT_THAT(clean, AllOf(HasSubstr("\"checked\": true"), HasSubstr("100.875")));
  ASSERT_THAT(
      Shell(
          R"(sed -i 's/$/\r/; 1s/^/\xEF\xBB\xBF/' *.json k.cl results/*/*.json results/*/*/*.json)"),
      Exits(0));
  EXPECT_EQ(outcome(""), clean);
  if (Shell("localedef -i de_DE -f ISO-8859-1 ./de_DE").code != 0)
    GTEST_SKIP() << "it needs the package locales";
  const std::string german = "export LOCPATH=\"$PWD\" LC_ALL=de_DE;";
  ASSERT_EQ(Shell(german + "locale decimal_point").output, ",\n");
  EXPECT_EQ(outcome(german), clean);
}

TEST_F(Inputs, NoNameLeadsOutOfAFolder) {
  EXPECT_THAT(Shell("clgate baseline save \"$TOY\" --machine ../up"),
              Exits(2, "cannot name a machine"));
  EXPECT_THAT(Shell("ALTER_NAME=../../up clgate baseline save \"$TOY\" -- --benchmark_dry_run"),
              Exits(0, "Saved the baseline results/baselines/up--"));
  EXPECT_THAT(Run(R"({"name": "../up"})"), Exits(2, "cannot hold '/'"));
}

}  // namespace
}  // namespace clgate::test
