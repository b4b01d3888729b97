#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

class ImpliedCheck : public TwoSides {
 protected:
  static constexpr const char* kNoCheck = R"({"check": null})";

  Finished GateEdit(const std::string& before, const std::string& after,
                    const std::string& type = "float") const {
    const std::string patch = R"({"check": null, "buffers": {"in": {"type": ")" + type +
                              R"("}, "out": {"type": ")" + type + R"("}}})";
    WriteSide("base", patch, Kernel(before, "twice", type));
    WriteSide("new", patch, Kernel(after, "twice", type));
    return Gate();
  }
};

TEST_F(ImpliedCheck, FailsAKernelThatSkipsHalfItsWork) {
  for (const char* type : {"float", "int"}) {
    EXPECT_THAT(GateEdit(kRight, "if (i < n / 2) out[i] = 2 * in[i];", type),
                AllOf(Exits(3, "out[50] is"), Says(R"(The file has no "check")")));
  }
}

TEST_F(ImpliedCheck, PassesRoundingAndWhatBothSidesLeaveUnwritten) {
  EXPECT_THAT(
      GateEdit("if (i < 9) out[i] = in[i] / 3;", "if (i < 9) out[i] = in[i] * 0.33333336f;"),
      Exits(0, "1 same"));
  EXPECT_EQ(Judged("w/n:100")["checked"], true);
}

TEST_F(ImpliedCheck, CoversBuffersThatChangeInPlace) {
  EXPECT_THAT(GateEdit("if (i < n) in[i] *= 2;", "if (i < n) in[i] *= 3;"), Exits(3, "in[0] is"));
  EXPECT_THAT(GateEdit("out[0] = 1;", "out[0] = 1; if (i < n) in[i] *= 2;"),
              Exits(3, "which the base leaves alone"));
  EXPECT_THAT(GateEdit("if (i < 0) out[i] = 1;", "if (i < 0) out[i] = 2;"),
              Exits(3, "proves nothing"));
}

TEST_F(ImpliedCheck, CannotBeDroppedInPassingNorStandInForACheck) {
  WriteSide("base", kNoCheck);
  EXPECT_THAT(GateChange(R"({"check": false})"),
              Exits(3, "the base checks the buffer 'out', and it does not"));
  EXPECT_THAT(GateChange("{}"), Exits(0, "1 same"));
  WriteSide("base");
  EXPECT_THAT(GateChange(kNoCheck), Exits(3, "no longer checked"));
  WriteSide("base", R"({"check": false})");
  EXPECT_THAT(GateChange(R"({"check": false})", Kernel("")),
              Exits(0, "1 of the cases is unchecked"));
}

TEST_F(ImpliedCheck, HoldsStoredFiguresToTheLastBit) {
  WriteSide("base", kNoCheck);
  const std::string flags = " base --processes 2";
  ASSERT_THAT(Shell(kScriptedTimes + "clgate baseline save" + flags), Exits(0));
  EXPECT_THAT(Shell(kScriptedTimes + "clgate baseline check --stored" + flags), Exits(0, "1 same"));
  WriteSide("base", kNoCheck, Kernel("if (i < n) out[i] = in[i];"));
  EXPECT_THAT(Shell(kScriptedTimes + "clgate baseline check --stored --undecided warn" + flags),
              Exits(4, "to the last bit"));
}

TEST_F(ImpliedCheck, HoldsAFixtureWhoseCheckComparesNothingToTheBase) {
  const std::string gate = "TOY_CHECK=none clgate gate $TOY $TOY --json v.json --filter beta";
  EXPECT_THAT(Shell(gate), Exits(0, "1 same"));
  EXPECT_EQ(Judged("beta/size:16")["checked"], true);
  EXPECT_THAT(Shell(gate + " --new-env TOY_FAULT=wrong"), Exits(4, "it has no check"));
}

}  // namespace
}  // namespace clgate::test
