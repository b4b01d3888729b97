#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

using BaseCheck = TwoSides;

TEST_F(BaseCheck, HoldsForAnOutputThatTheNewCheckWouldPass) {
  EXPECT_THAT(GateChange(R"({"check": {"tolerance": {"rel": 0.5}}})",
                         Kernel("if (i < n) out[i] = 2.2f * in[i];")),
              Exits(3, "broken: 1 broken"));
  EXPECT_THAT(GateChange(R"({"check": {"first": 64}})",
                         Kernel("if (i < n) out[i] = i < 64 ? 2 * in[i] : 0;")),
              Exits(3, "out[64] is 0"));
  EXPECT_THAT(GateAccepted(), Exits(0, "1 accepted"));
}

TEST_F(BaseCheck, PoisonPassesNeitherInANewCaseNorByAnAcceptance) {
  const std::string half = Kernel("if (i < 50) out[i] = 2 * in[i];");
  Write("clgate.json", R"({"accept": [{"case": ".*", "changed": true}]})");
  EXPECT_THAT(GateChange("{}", half), Exits(3, "out[50] is unwritten"));
  Shell("rm clgate.json");
  WriteSide("base", R"({"axes": {"n": [50]}})", half);
  EXPECT_THAT(GateChange(R"({"axes": {"n": [50, 100]}})", half), Exits(3, "1 broken, 1 same"));
}

TEST_F(BaseCheck, ALoosenedOneStillHoldsTheOutputToTheBases) {
  const std::string looser = R"({"check": {"tolerance": {"rel": 0.01}}})";
  EXPECT_THAT(GateChange(looser, Kernel("if (i < n) out[i] = 2.002f * in[i];")), Exits(3));
  EXPECT_THAT(GateAccepted(), AllOf(Exits(0, "1 accepted"), Not(Says("unchecked"))));
  EXPECT_THAT(GateChange(looser, Kernel("if (i < n) out[i] = -7 * in[i];")), Exits(3, "loosened"));
  EXPECT_THAT(Shell("clgate accept v.json --config other.json"), Exits(3, "add --case"));
  EXPECT_THAT(GateAccepted(), Exits(3, R"("changed": true)"));
  EXPECT_THAT(GateAccepted(), AllOf(Exits(0, "1 accepted"), Says("its output is not checked")));
}

TEST_F(BaseCheck, IncludesItsOwnAnswers) {
  const std::string expect =
      R"({"buffers": {"in": {"fill": 1}}, "check": {"against": null, "expect": {"out": )";
  WriteSide("base", expect + "2}}}");
  EXPECT_THAT(GateChange(expect + "3}}}", Kernel("if (i < n) out[i] = 3 * in[i];")),
              Exits(3, "out[0] is 3, expected 2"));
}

TEST_F(BaseCheck, CanBeLoosenedOnlyWithAnAcceptance) {
  WriteSide("base", R"({"check": {"buffers": ["in", "out"]}})");
  for (const auto& [check, reason] : std::map<std::string, std::string>{
           {R"("buffers": ["in", "out"], "tolerance": {"abs": 1})", "its tolerance for 'in' is"},
           {R"("buffers": ["in", "out"], "first": 99)", "it checks 99 elements of 'in'"},
           {R"("buffers": ["in", "out"], "order": "any")", "it ignores the order"},
           {R"("buffers": "out")", "the base checks the buffer 'in'"}}) {
    EXPECT_THAT(GateChange(R"({"check": {)" + check + "}}"),
                AllOf(Exits(3, "1 changed"), Says(reason)));
  }
  EXPECT_THAT(GateAccepted(), Exits(0, "pass: 1 "));
  EXPECT_THAT(GateChange(R"({"check": {"buffers": ["in", "out"], "tolerance": {"rel": 0}}})"),
              Exits(0, "1 same"));
}

TEST_F(BaseCheck, CoversABufferThatTheBaseLeavesAlone) {
  EXPECT_THAT(GateChange("{}", Kernel(std::string(kRight) + "if (i == 7) in[i] = 0;")),
              Exits(3, "changed buffer 'in', which the base leaves alone: in[7]"));
}

// The working buffer counts the launches, from its poison of -1.
TEST_F(BaseCheck, SeesALaunchThatIsWrongOnlyNowAndThen) {
  const std::string patch = R"({"buffers": {"count": {"type": "uint", "count": 1}},
      "steps": {"kernel": "twice", "args": ["in", "out", "count"], "global": 1}, "check": {"first": 1}})";
  const auto kernel = [](const std::string& factor) {
    return "kernel void twice(global float* in, global float* out, global uint* count) { uint "
           "launch = ++*count; *out = " +
           factor + " * *in; }";
  };
  WriteSide("base", patch, kernel("2"));
  EXPECT_THAT(GateChange(patch, kernel("(launch % 8 == 7 ? 3 : 2)")),
              Exits(3, "wrong result: out[0]"));
  WriteSide("base", patch, kernel("(2 + launch % 2)"));
  EXPECT_THAT(GateChange(patch, kernel("(2 + launch % 2)")),
              Exits(3, "its output differs from itself"));
}

TEST_F(BaseCheck, ThatCouldNeverPassIsNotSaved) {
  for (const std::string type : {"float", "int"}) {
    WriteSide(
        "base",
        nlohmann::json{{"buffers", {{"in", {{"type", type}}}, {"out", {{"type", type}}}}}}.dump(),
        Kernel("if (0 < i && i < n) out[i] = in[i];", "twice", type));
    EXPECT_THAT(Shell("clgate baseline save base --processes 1 -- --benchmark_dry_run"),
                AllOf(Exits(3, "no baseline was saved"), Says("still poison")))
        << type;
  }
}

TEST_F(BaseCheck, ACaseThatOnlyNowRunsIsUndecidedUntilSomethingChecksIt) {
  WriteSide("base", "{}", Kernel("oops"));
  EXPECT_THAT(GateChange("{}"),
              AllOf(Exits(4, "nothing has checked its output"), Not(Says("budget"))));
  EXPECT_THAT(Gate("base new --undecided warn"), Exits(4));
  EXPECT_THAT(GateAccepted(), Exits(0, "1 accepted"));
}

TEST_F(BaseCheck, AnAddedCaseIsListedAsUnchecked) {
  EXPECT_THAT(GateChange(R"({"axes": {"n": [100, 200]}})"),
              AllOf(Exits(0, "1 same, 1 added"), Says("1 of the cases is unchecked")));
}

}  // namespace
}  // namespace clgate::test
