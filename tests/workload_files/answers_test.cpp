#include "tests/workload_files/workload_sandbox.hpp"

namespace clgate::test {
namespace {

using FileChecks = WorkloadSandbox;

constexpr const char* kByReference = R"({"check": {"expect": null, "buffers": ["out"],
    "steps": [{"kernel": "plain", "args": ["in", "out", {"int": "n"}], "global": "n"}]})";

TEST_F(FileChecks, NameTheFirstWrongElement) {
  EXPECT_THAT(Run("{}", Kernel("if (i < n) out[i] = i == 7 ? 16.01f : 2 * in[i];")),
              Exits(3, "out[7] is 16.01, expected 16"));
  EXPECT_THAT(Run("{}", Kernel("if (i < n / 2) out[i] = 2 * in[i];")),
              Exits(3, "out[50] is NaN, expected 102"));
}

TEST_F(FileChecks, KeepToTheirToleranceAndExtent) {
  const std::string off = Kernel("if (i < n) out[i] = 2 * in[i] + (i == 99);");
  EXPECT_THAT(Run(R"({"check": {"first": 99}})", off), PassesChecked());
  EXPECT_THAT(Run(R"({"check": {"tolerance": {"abs": 1}}})", off), PassesChecked());
  EXPECT_THAT(Run(R"({"check": {"tolerance": {"abs": 0, "rel": 0.004}}})", off),
              Exits(3, "out[99]"));
}

TEST_F(FileChecks, AreNotLoosenedByHugeSentinels) {
  for (const std::string real : {"1", "10", "40"}) {
    EXPECT_THAT(
        Run(R"({"check": {"expect": {"out": {"each": "i < )" + real + R"( ? i : 2^100"}}}})",
            Kernel("if (i < n) out[i] = i < " + real + " ? i + 1 : 0x1p100f;")),
        Exits(3, "out[0] is 1, expected 0"));
  }
}

TEST_F(FileChecks, RunTheReferenceOnTheSameInputs) {
  const std::string plain = Kernel("out[i] = 2 * in[i]; in[i] = 0;", "plain");
  EXPECT_THAT(Run(kByReference + std::string("}"), kTwice + plain), PassesChecked());
  EXPECT_THAT(Run(kByReference + std::string("}"), Kernel("") + plain), Exits(3, "still poison"));
}

TEST_F(FileChecks, NoticeAnIntegerThatNeitherSideWrites) {
  EXPECT_THAT(
      Run(kByReference +
              std::string(R"(, "buffers": {"in": {"type": "int"}, "out": {"type": "int"}}})"),
          Kernel("", "twice", "int") + Kernel("", "plain", "int")),
      Exits(3, "out[0] is unwritten. 100 of 100 values are wrong"));
}

TEST_F(FileChecks, NoticeAnUnwrittenIntegerWhoseRightAnswerIsThePoison) {
  const std::string patch = R"({"buffers": {"in": {"type": "int"}, "out": {"type": "int"}},
                                "check": {"expect": {"out": -1}}})";
  EXPECT_THAT(Run(patch, Kernel("", "twice", "int")), Exits(3, "still poison"));
  EXPECT_THAT(Run(patch, Kernel("if (i < n) out[i] = -1;", "twice", "int")), PassesChecked());
}

TEST_F(FileChecks, CatchAWritePastTheEndEvenWithoutACheck) {
  EXPECT_THAT(Run(R"({"check": null})", Kernel("out[i] = in[i];")),
              Exits(3, "wrote past the end of buffer 'out': at out[100]"));
  EXPECT_THAT(Run(R"({"check": null})"), Exits(0, "(unchecked)"));
}

TEST_F(FileChecks, CatchAWriteBeforeTheStart) {
  EXPECT_THAT(Run("{}", Kernel("if (i < n) out[i] = 2 * in[i]; if (i == 0) out[-3] = 0;")),
              Exits(3, "wrote before the start of buffer 'out': at out[-3]"));
}

TEST_F(FileChecks, CountTheBadElementsAndGiveAToleranceThatPasses) {
  const std::string off =
      Kernel("if (i < n) out[i] = 2 * in[i] + (i == 3) * 0.25f + (i == 9) * 2;");
  EXPECT_THAT(Run("{}", off),
              AllOf(Exits(3, "out[3] is 8.25"), Says("2 of 100 values are wrong"),
                    Says("the worst: out[9] is 22"), Says(R"({"rel": 0.028} would pass)")));
  EXPECT_THAT(Run(R"({"check": {"tolerance": {"rel": 0.028}}})", off), PassesChecked());
  EXPECT_THAT(Run(R"({"check": {"tolerance": {"rel": 0.027}}})", off), Exits(3));
}

TEST_F(FileChecks, PassANanThatTheAnswerHasButNeverPoison) {
  const auto both = [&](const std::string& body, const std::string& plain) {
    return Run(kByReference + std::string("}"), Kernel(body) + Kernel(plain, "plain"));
  };
  const std::string with_nan = "if (i < n) out[i] = i == 5 ? NAN : in[i];";
  EXPECT_THAT(both(with_nan, with_nan), PassesChecked());
  EXPECT_THAT(both(with_nan, "out[i] = in[i];"), Exits(3, "out[5] is NaN, expected 6"));
  EXPECT_THAT(both("if (i < n && i != 5) out[i] = in[i];", with_nan), Exits(3, "still poison"));
}

TEST_F(FileChecks, CanIgnoreTheOrder) {
  const std::string any_order = R"({"check": {"order": "any"}})";
  EXPECT_THAT(Run(any_order, Kernel("if (i < n) out[n - 1 - i] = 2 * in[i];")), PassesChecked());
  EXPECT_THAT(Run(any_order, Kernel("if (i < n) out[n - 1 - i] = 2 * in[i / 2];")),
              Exits(3, "sorted out[1] is 2, expected 4"));
}

TEST_F(FileChecks, OfALaunchThatWritesNothingProveNothing) {
  EXPECT_THAT(
      Run(R"({"buffers": {"out": {"fill": 7}}, "check": {"expect": {"out": 7}}})", Kernel("")),
      Exits(3, "its steps leave the checked buffers as they were"));
}

}  // namespace
}  // namespace clgate::test
