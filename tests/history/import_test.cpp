#include "gate/history/unit.hpp"
#include "tests/history/history_sandbox.hpp"

namespace clgate::test {
namespace {

class HistoryImport : public HistorySandbox {
 protected:
  // Imports four runs of each list of benches, and lists the steps. A backfill runs the newest
  // first.
  Finished Import(const std::string& before, const std::string& after,
                  bool is_backfill = false) const {
    nlohmann::json runs;
    for (int i = 0; i < 8; ++i) {
      runs.push_back({{"commit",
                       {{"id", fmt::format("c{}", i)},
                        {"timestamp", fmt::format("2026-01-0{}T00:00:00Z", i + 1)}}},
                      {"date", 1'800'000'000'000 + (is_backfill ? -i : i) * 1000L},
                      {"tool", "go"},
                      {"benches", nlohmann::json::parse('[' + (i < 4 ? before : after) + ']')}});
    }
    Write("data.js", nlohmann::json{{"entries", {{"S", runs}}}}.dump());
    return Shell("rm -rf results; clgate history import data.js && clgate history steps");
  }

  static std::string Bench(const nlohmann::json& value, const std::string& unit) {
    return nlohmann::json{{"name", "k"}, {"value", value}, {"unit", unit}}.dump();
  }
};

TEST_F(HistoryImport, FollowsTheCommitsOfABackfill) {
  EXPECT_THAT(Import(Bench(100, "ns"), Bench(200, "ns"), /*is_backfill=*/true),
              AllOf(Says("c3..c4"), Says("slower +100.0%")));
}

TEST_F(HistoryImport, KeepsASeriesThroughAnySpellingOfItsUnit) {
  for (const auto& [before, after] :
       {std::pair{Bench(2, "seconds"), Bench("4,000", "ms")},
        {Bench(1, "ns/op\t 64 B/op"), Bench("2", "ns/op\t 65 B/op\t 1 allocs/op")},
        {Bench(1, "MiB"), Bench(2048, "KiB")}}) {
    EXPECT_THAT(Import(before, after),
                AllOf(Says("1 case"), Says("slower +100.0%"), Not(Says("warning"))))
        << before;
  }
  EXPECT_THAT(Import(Bench(2, "GB/s"), Bench(1000, "MB/sec")), Says("slower -50.0%"));
}

TEST_F(HistoryImport, TellsApartWhatSharesAName) {
  const std::string quick = Bench(10, "ns") + ',' + Bench(20, "ns") + ',';
  EXPECT_THAT(Import(quick + Bench(1, "us"), quick + Bench(2, "us")),
              AllOf(Says("several benchmarks called 'k'"), Says("3 cases"),
                    Says("+100.0% 1.00 us to 2.00 us k #3")));
  EXPECT_THAT(
      Import(Bench(8, "B/op") + ',' + Bench(5, "ns"), Bench(5, "ns") + ',' + Bench(16, "B/op")),
      AllOf(Says("'k' has units that do not convert"), Says("2 cases"), Says("k (B/op)")));
  EXPECT_THAT(Import(Bench(1, "ns"), Bench("n/a", "ns") + R"(, {"name": "b", "value": 1})"),
              Exits(0, R"('k' is left out where its value is "n/a")"));
}

TEST(PlainUnit, IsOneForEachKind) {
  const std::vector<std::tuple<std::string, std::string, double>> units = {
      {"ns", "ns", 1},
      {"Milliseconds", "ns", 1e6},
      {"usec per op", "ns", 1e3},
      {"min", "ns", 60e9},
      {"ms/frame", "ns/frame", 1e6},
      {"kB", "B", 1e3},
      {"bytes", "B", 1},
      {"GiB/s", "B/s", 1 << 30},
      {"Mbps", "bit/s", 1e6},
      {"Gb/s", "bit/s", 1e9},
      {"B/iter", "B/op", 1},
      {"ops/ms", "ops/s", 1e3},
      {"Kops/sec", "ops/s", 1e3},
      {"GFLOPS", "FLOP/s", 1e9},
      {"M rays/s", "rays/s", 1e6},
      {"items per second", "items/s", 1},
      {"iter/sec", "iter/s", 1},
      {"KB/op", "B/op", 1e3},
      {"allocs/op", "allocs/op", 1},
      {"ns/op 64 B/op", "ns", 1},
      {"tokens/s", "tokens/s", 1},
      {"%", "%", 1},
      {"m", "m", 1},
      {"", "", 1}};
  for (const auto& [written, name, factor] : units) {
    EXPECT_EQ(PlainUnit::Of(written).name, name) << written;
    EXPECT_DOUBLE_EQ(PlainUnit::Of(written).factor, factor) << written;
    EXPECT_EQ(PlainUnit::Of(name).name, name) << written;
  }
}

}  // namespace
}  // namespace clgate::test
