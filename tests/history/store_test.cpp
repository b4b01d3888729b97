#include "tests/history/history_sandbox.hpp"

namespace clgate::test {
namespace {

using HistoryStore = HistorySandbox;

TEST_F(HistoryStore, AddingARunTwiceChangesNothing) {
  AddRuns(1, {{"a", {100, 110, 150}}});
  EXPECT_THAT(Shell("clgate history add runs/0.json"),
              Exits(0, "Added results/history/chip-host/20260101T"));
  const std::string stored = StoredFiles();
  EXPECT_THAT(
      Shell("sed 's/$/\\r/' runs/0.json > crlf.json; clgate history add runs/0.json crlf.json"),
      Exits(0, "crlf.json is in the history already"));
  EXPECT_EQ(StoredFiles(), stored);
  EXPECT_THAT(
      Shell("cat results/history/*/*"),
      AllOf(Says(R"("schema":1)"), Says(R"({"name":"a","value":110.0,"low":100.0,"high":150.0})")));
}

TEST_F(HistoryStore, ManyJobsAddAtOnce) {
  AddRuns(12, {{"a", {100}}});
  EXPECT_THAT(Shell("ls runs/* runs/* | xargs -P 24 -n 1 clgate history add"), Exits(0));
  EXPECT_EQ(Shell("find results -type f | wc -l").output, "12\n");
  EXPECT_THAT(Shell("clgate history steps"), Exits(0, "12 runs, 1 case, no lasting change"));
}

TEST_F(HistoryStore, BranchesMergeWithoutConflict) {
  AddRuns(3, {{"a", {100}}});
  EXPECT_THAT(Shell("set -e; git init -qb main; git commit -q --allow-empty -m start;"
                    "add() { clgate history add $@; git add results; git commit -qm runs; };"
                    "git checkout -qb other; add runs/0.json runs/1.json;"
                    "git checkout -q main; add runs/1.json runs/2.json;"
                    "git merge -q --no-edit other; clgate history steps"),
              Exits(0, "3 runs"));
}

TEST_F(HistoryStore, CommitAndDateComeFromTheFlagsThenTheFileThenGit) {
  WriteTimes("bare.json", {{"a", {100}}});
  EXPECT_THAT(Shell("clgate history add bare.json"), Exits(2, "Name its machine with --machine"));
  WriteTimes("bare.json", {{"a", {100}}}, {{"device", "d"}});
  EXPECT_THAT(Shell("clgate history add bare.json"), Exits(2, "give one with --date"));
  AddRuns(1, {{"a", {100}}});
  const Finished head = Shell(
      "git init -q; GIT_COMMITTER_DATE=2020-02-02T10:00:00Z git commit -q --allow-empty -m Start;"
      "git rev-parse HEAD | head -c 40");
  const auto filed = [&](const std::string& words) {
    return Shell("rm -rf results; clgate history add " + words + " && cat results/history/*/*");
  };
  EXPECT_THAT(filed("bare.json"), Says(R"("date":"2020-02-02T10:00:00Z","commit":")" + head.output +
                                       R"(","subject":"Start")"));
  EXPECT_THAT(filed("runs/0.json"), Says(R"("date":"2026-01-01T00:00:00Z","commit":"c0")"));
  EXPECT_THAT(filed("runs/0.json --commit v2 --date 2021-05-05"),
              Says(R"("date":"2021-05-05T00:00:00Z","commit":"v2")"));
  EXPECT_THAT(filed("runs/0.json --date 05/06/2021"), Exits(2, "write it as 2026-03-01"));
}

TEST_F(HistoryStore, ARunOfUncommittedEditsIsDirty) {
  Write("times", "a 100\n");
  const std::string measure =
      "clgate run plain-benchmark --out r.json && clgate history add r.json";
  EXPECT_THAT(Shell("git init -q; git add times; git commit -qm start;" + measure),
              AllOf(Exits(0, "Added"), Not(Says("uncommitted"))));
  Write("times", "a 200\n");
  EXPECT_THAT(Shell(measure), Exits(0, "as a run of uncommitted edits"));
}

TEST_F(HistoryStore, ABadFileLeavesTheHistoryAsItWas) {
  AddRuns(2, {{"a", {100}}});
  EXPECT_THAT(Shell("head -c 200 runs/1.json > cut.json; clgate history add runs/0.json cut.json"),
              Exits(2, "cut.json"));
  EXPECT_FALSE(Exists("results"));
}

TEST_F(HistoryStore, AFileThatIsNoRunOfThisVersionIsNamed) {
  AddRuns(1, {{"a", {100}}});
  EXPECT_THAT(Shell("clgate history steps --history runs"), Exits(2, "0.json: not a usable run"));
  Write("later/run.json", R"({"schema": 2, "machine": "m"})");
  EXPECT_THAT(Shell("clgate history steps --history later"), Exits(2, "it has schema 2"));
}

TEST_F(HistoryStore, AMachinesNameStaysInItsFolder) {
  AddRuns(1, {{"../../a", {100}}});
  EXPECT_THAT(Shell("clgate history add runs/0.json --machine ../../up"),
              Exits(0, "Added results/history/up/"));
  EXPECT_THAT(Shell("clgate history steps"), Exits(0, "../../up: 1 run"));
}

TEST_F(HistoryStore, ImportsGithubActionBenchmarkThroughAChangeOfUnit) {
  nlohmann::json runs;
  for (int i = 0; i < 12; ++i) {
    const nlohmann::json time = {{"name", "fib/10"},
                                 {"value", i < 3 ? 2000 : 2 + i / 8},
                                 {"unit", i < 3 ? "ns/iter" : "us/iter"}};
    const nlohmann::json rate = {
        {"name", "serve"}, {"value", i < 8 ? 100 : 50}, {"unit", "ops/sec"}};
    runs.push_back({{"commit", {{"id", fmt::format("c{}", i)}, {"message", "Subject\n\nBody"}}},
                    {"date", 1'700'000'000'000 + i * 1000L},
                    {"tool", "googlecpp"},
                    {"benches", {time, rate}}});
  }
  Write("data.js", "\xEF\xBB\xBFwindow.BENCHMARK_DATA = " +
                       nlohmann::json{{"entries", {{"Linux", runs}}}}.dump(1) + ";\r\n");
  EXPECT_THAT(Shell("clgate history import data.js"), Exits(0, "Added 12 runs"));
  EXPECT_THAT(Shell("clgate history import data.js"), Exits(0, "Added 0 runs"));
  EXPECT_THAT(Shell("clgate history steps --json s.json"),
              AllOf(Says("Linux: 12 runs"), Says("c7..c8 2023-11-14 Subject 2 cases"),
                    Says("slower +50.0% 2.00 us to 3.00 us fib/10"), Says("slower -50.0%")));
  EXPECT_EQ(ReadJson("s.json")["steps"].size(), 2);
  EXPECT_THAT(Shell("clgate history import data.js --suite Mac"),
              Exits(2, "its suites are: Linux"));
  EXPECT_THAT(Shell("sed 's/\"benches\"/\"b\"/' data.js > bad.js; clgate history import bad.js"),
              Exits(2, R"(bad.js: entries["Linux"][0]: key 'benches' not found)"));
}

}  // namespace
}  // namespace clgate::test
