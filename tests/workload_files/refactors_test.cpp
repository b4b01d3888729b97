#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

class Refactors : public TwoSides {
 protected:
  // Both the time and the output of the refactored case are judged.
  void ExpectGated(const std::string& patch, const std::string& more_parameters = "") const {
    const auto kernel = [&](const std::string& body) {
      return "kernel void twice(global float* in, global float* out, int n" + more_parameters +
             ") { int i = get_global_id(0); " + body + " }";
    };
    EXPECT_THAT(GateChange(patch, kernel(kRight)),
                AllOf(Exits(0, "pass: 1 same;"), Not(Says("unchecked"))));
    EXPECT_THAT(GateChange(patch, kernel(std::string(kRight) + "/* SLOW */")), Exits(1, "+100.0%"));
    EXPECT_THAT(GateChange(patch, kernel("if (i < n) out[i] = in[i];")), Exits(3, "wrong result"));
  }
};

TEST_F(Refactors, RenamedAndAddedBuffers) {
  ExpectGated(R"({"buffers": {"in": null, "out": null, "work": {"type": "float", "count": "n"},
                              "scale": {"type": "float", "count": 1, "fill": 1},
                              "from": {"type": "float", "count": "n", "fill": "random"},
                              "z": {"type": "float", "count": "n"}},
      "steps": {"kernel": "twice", "args": ["from", "z", {"int": "n"}, "work", "scale"], "global": "n"},
      "check": {"buffers": "z"}})",
              ", global float* work, global float* scale");
}

TEST_F(Refactors, ARenamedAxisAndARetunedOne) {
  WriteSide("base", R"({"axes": {"wg": 64}})");
  ExpectGated(R"({"axes": {"n": null, "size": 100, "wg": 128}, "let": {"n": "size"}})");
  EXPECT_EQ(Judged("w/size:100/wg:128")["was"], "w/n:100/wg:64");
  EXPECT_THAT(Shell(Judged("w/size:100/wg:128")["rerun"]), Exits(3, "wrong result"));
}

TEST_F(Refactors, TwoSingleFilesArePairedWhateverTheirNames) {
  WriteSide("base");
  WriteSide("new", R"({"name": "other"})");
  EXPECT_THAT(Gate("base/w.json new/w.json"), Exits(0, "1 same"));
}

TEST_F(Refactors, ADoubtfulPairIsSuggestedAndNoRemoval) {
  for (const char* patch : {R"({"name": "other"})", R"({"axes": {"wg": [32, 128]}})"}) {
    EXPECT_THAT(GateChange(patch), AllOf(Exits(3, R"("was": "w/n:100"})"), Not(Says("removed"))));
    EXPECT_THAT(GateAccepted(), Exits(0, "1 same"));
  }
}

TEST_F(Refactors, AnAcceptedChangeIsTimedAndJudgedUnlessItsAmountChanged) {
  const std::string slow = Kernel(std::string(kRight) + "/* SLOW */");
  EXPECT_THAT(GateChange(R"({"buffers": {"in": {"fill": 1}}})", slow), Exits(3, "1 changed"));
  EXPECT_THAT(GateAccepted(), Exits(1, "+100.0%"));
  EXPECT_THAT(GateChange(R"({"axes": {"n": 200}})", slow), Exits(3, "it may be w/n:200 now"));
  EXPECT_THAT(GateAccepted(), AllOf(Exits(0, "its amount of work changed"), Says("+100.0%")));
}

using Folders = TwoSides;

TEST_F(Folders, ReadJsoncAndLinksAndNameWhatTheyLeaveOut) {
  WriteSide("base");
  WriteSide("elsewhere", R"({"name": "linked"})");
  WriteSide("base/.old", R"({"name": "hidden"})");
  Write("base/notes.json", "{}");
  ASSERT_THAT(Shell("cd base; mv w.json w.jsonc; ln -s ../elsewhere more; ln -s . loop; ln -s .. "
                    "up; ln -s no gone"),
              Exits(0));
  EXPECT_THAT(Gate("base base"),
              Exits(0,
                    "Left out: base/.old/w.json (hidden), base/gone (a link to nothing), "
                    "base/notes.json (no kernel and no buffers), base/up (a link to a folder above "
                    "this one)."));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("linked/n:100", "same"), Pair("w/n:100", "same")));
}

using SharedMemory = TwoSides;

// Each buffer is within the limit for one, and together they need over half of the device's 1 GiB.
TEST_F(SharedMemory, ACaseTooLargeForTwoWorkersIsSkippedWithTheReason) {
  WriteSide("base",
            R"({"axes": {"n": [100, "60Mi"]}, "buffers": {"in": {"fill": 1}}, "check": null})");
  EXPECT_THAT(Shell(kScriptedTimes + "POCL_MEMORY_LIMIT=1 clgate gate base base"),
              AllOf(Exits(0, "1 same, 1 skipped"),
                    Says("of device memory, and 461 MiB is available to each side")));
}

}  // namespace
}  // namespace clgate::test
