#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using Outputs = Sandbox;

TEST_F(Outputs, SayWhatTheSlowerCasesShare) {
  WriteTimes("a.json", {{"f/wg:64", {10}}, {"f/wg:256", {10}}, {"g/wg:256", {10}}});
  WriteTimes("b.json", {{"f/wg:64", {10}}, {"f/wg:256", {20}}, {"g/wg:256", {30}}});
  EXPECT_THAT(Shell("clgate compare a.json b.json"),
              AllOf(Says("All slower cases share wg:256."),
                    Says("slower g/wg:256 10.0 ns 30.0 ns +200.0% slower f/wg:256")));
}

TEST_F(Outputs, KeepAUsersTextAsText) {
  const std::string name = "<b>a|b</b> & `c` \x1b[2J $(touch ran) 'd'";
  WriteTimes("a.json", {{name, {10}}, {"other", {10}}});
  WriteTimes("b.json", {{name, {20}}, {"other", {10}}});
  const Finished run =
      Shell("clgate compare a.json b.json --json v.json --markdown v.md --junit v.xml");
  EXPECT_EQ((run.output + Read("v.md") + Read("v.xml")).find('\x1b'), std::string::npos);
  EXPECT_THAT(Read("v.md"), HasSubstr("| **slower** | `` <b>a\\|b</b> & `c` "));
  EXPECT_THAT(Read("v.xml"),
              AllOf(HasSubstr("&lt;b&gt;a|b&lt;/b&gt; &amp; "), Not(HasSubstr("<b>"))));
  EXPECT_THAT(Shell(Judged(name)["rerun"]), Exits(1, "regression: 1 slower;"));
  EXPECT_FALSE(Exists("ran"));
}

TEST_F(Outputs, JunitCountsFailuresErrorsAndSkips) {
  WriteTimes("a.json", {{"slow", {10}}, {"gone", {10}}, {"noisy", {10, 20}}, {"same", {10}}});
  WriteTimes("b.json", {{"slow", {20}}, {"noisy", {12, 19}}, {"same", {10}}});
  Shell("clgate compare a.json b.json --junit v.xml");
  EXPECT_THAT(Read("v.xml"), HasSubstr(R"(tests="4" failures="1" errors="2" skipped="0")"));
  EXPECT_THAT(Read("v.xml"), HasSubstr(">slower: 10.0 ns to 20.0 ns, +100.0%\n"));
  Shell("clgate compare a.json b.json --junit v.xml --undecided warn");
  EXPECT_THAT(Read("v.xml"), HasSubstr(R"(tests="4" failures="1" errors="1" skipped="1")"));
}

TEST_F(Outputs, AnUnwritableOneIsRefusedBeforeTheGateStarts) {
  EXPECT_THAT(Shell("clgate gate $TOY $TOY --junit absent/v.xml"),
              AllOf(Exits(2, "cannot write absent/v.xml"), Not(Says("round"))));
}

}  // namespace
}  // namespace clgate::test
