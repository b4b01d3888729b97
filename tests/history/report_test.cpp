// What the page draws is tested in a browser, by tests/report/.

#include "tests/history/history_sandbox.hpp"

namespace clgate::test {
namespace {

using ReportFile = HistorySandbox;

TEST_F(ReportFile, KeepsNamesAsText) {
  AddRuns(1, {{"=cmd|\"</script><b>", {100, 120}}});
  ASSERT_THAT(Shell("clgate report runs/0.json --out r.html --csv r.csv"), Exits(0));
  EXPECT_THAT(Read("r.html"), AllOf(HasSubstr("\\u003cb>"), Not(HasSubstr("</script><b>"))));
  EXPECT_THAT(
      Read("r.csv"),
      ::testing::EndsWith(
          R"("chip--host","'=cmd|""</script><b>",2026-01-01T00:00:00Z,"c0",false,"1.0",measured,110,100,120,"ns")"
          "\n"));
}

TEST_F(ReportFile, ShowsAResultOnceThoughItIsStoredToo) {
  AddRuns(2, {{"a", {100}}});
  EXPECT_EQ(
      Shell("clgate history add runs/* >&2; clgate report runs/1.json --out r.html --csv r.csv;"
            "wc -l < r.csv")
          .output,
      "3\n");
}

TEST_F(ReportFile, IsRefusedForABadInputOrPlace) {
  EXPECT_THAT(Shell("clgate report absent.json --out r.html"), Exits(2, "absent.json"));
  EXPECT_THAT(Shell("clgate report --out no/r.html"), Exits(2, "cannot write no/r.html"));
  EXPECT_FALSE(Exists("r.html"));
}

TEST_F(ReportFile, ComesOfTheRecordingScriptsAndTheShippedHistory) {
  EXPECT_THAT(Shell("export CLGATE=\"$(command -v clgate)\" CLGATE_LATEST=\"$PWD/latest\" "
                    "CLGATE_REPORT=\"$PWD/report\"; cp -r '" SOURCE_FOLDER "/examples/history' h;"
                    "\"$SCRIPTS/record-history\" --history \"$PWD/h\" --machine here -- "
                    "--preset smoke --benchmark_filter=^saxpy --axis size=1024 --axis batch=1 &&"
                    "\"$SCRIPTS/plot-history\" --history \"$PWD/h\""),
              Exits(0, "Wrote the report"));
  EXPECT_THAT(Read("report/history.csv"),
              AllOf(HasSubstr("\"here\",\"saxpy/"), HasSubstr("\"here\",\"peak/"),
                    HasSubstr("nvidia-h200")));
}

}  // namespace
}  // namespace clgate::test
