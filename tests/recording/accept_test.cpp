#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {

namespace {

class RecordedAcceptance : public PipelineSandbox {
 protected:
  RecordedAcceptance() { WriteProgram("old", kPlan); }
};

TEST_F(RecordedAcceptance, TakesAllThatIsSlowerAtOnceAndAWrongOutputOnlyByName) {
  WriteProgram("new", kPlan, Edited(kKernels, {"3 * a", "4 * a"}) + "// SLOW");
  Write("clgate.json", "{ \"threshold\": \"10%\"  // ours\n}\n");
  ASSERT_THAT(Gate(), Exits(3, "To accept them all"));
  EXPECT_THAT(Shell("clgate accept v.json"), Exits(3, "add --case scale"));
  EXPECT_THAT(Read("clgate.json"),
              AllOf(HasSubstr("// ours"), HasSubstr("shift"), Not(HasSubstr("changed"))));
  EXPECT_THAT(Shell("clgate accept v.json --case scael"), Exits(2, "no case 'scael'"));
  EXPECT_THAT(Shell("clgate accept v.json --case scale"), Exits(0, "Added"));
  EXPECT_THAT(Shell("clgate accept v.json --case scale"), Exits(0, "Nothing was added"));
  EXPECT_THAT(Gate(), Exits(0));
}

TEST_F(RecordedAcceptance, OfRoundingKeepsTheCheck) {
  WriteProgram("new", kPlan, Edited(kKernels, {"3 * a", "3.006f * a"}));
  ASSERT_THAT(Gate(), Exits(3, "looks like rounding"));
  EXPECT_THAT(Shell("clgate accept v.json --case scale"), Exits(0, "tolerance"));
  EXPECT_THAT(Gate(), Exits(0));
  WriteProgram("new", kPlan, Edited(kKernels, {"3 * a", "3.1f * a"}));
  EXPECT_THAT(Gate(), AllOf(Exits(3, "wrong result"), Not(Says("looks like rounding"))));
}

TEST_F(RecordedAcceptance, OfOneKernelsRoundingDoesNotCoverAnother) {
  const std::string kernels =
      "kernel void one(global float* out) { out[get_global_id(0)] = 1.7f * get_global_id(0); }"
      "kernel void two(global float* out) { out[get_global_id(0)] = 1.3f * get_global_id(0); }";
  const std::string plan =
      "build; buffer a 64 empty; buffer b 64 empty; launch one 64 0 1 a; launch two 64 0 1 b;"
      "fetch a; fetch b";
  WriteProgram("old", plan, kernels);
  Write("clgate.json", R"({"rules": [{"case": "one", "tolerance": 0.005}]})");
  WriteProgram("new", plan, Edited(kernels, {"1.7f", "1.704f"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(0));
  WriteProgram("new", plan, Edited(kernels, {"1.3f", "1.304f"}));
  EXPECT_THAT(Gate("--filter total/result"), Exits(3, "download 2 of 2"));
}

TEST_F(RecordedAcceptance, AProgramThatFailsHasAVerdictInEveryFile) {
  EXPECT_THAT(Gate("--markdown v.md --junit v.xml --html v.html --shard 2/3"), Exits(3));
  EXPECT_EQ(ReadJson("v.json").at("verdict"), "broken");
  EXPECT_EQ(ReadJson("v.json").at("shard"), "2/3");
  for (const char* name : {"v.md", "v.xml", "v.html"})
    EXPECT_THAT(Read(name), HasSubstr("exited with code 1"));
  EXPECT_THAT(Shell("clgate accept v.json"), Exits(3, "Not accepted"));
  EXPECT_FALSE(Exists("clgate.json"));
}

TEST_F(RecordedAcceptance, ALaunchThatAFilterNamesIsACase) {
  WriteProgram("new", kPlan, kKernels + std::string("// SLOW"));
  EXPECT_THAT(Gate("--filter '^scale/launch:3$'"), Exits(1, "1 slower"));
}

TEST_F(RecordedAcceptance, IsNotNeededForHalvesThatAreOneStepApart) {
  const std::string kernel =
      "kernel void third(global half* out) { vstore_half((get_global_id(0) + 1) / 3.0f, "
      "get_global_id(0), out); }";
  const std::string plan = "build; buffer out 512 empty; launch third 1024 64 1 out; download out";
  WriteProgram("old", plan, kernel);
  WriteProgram("new", plan, Edited(kernel, {"vstore_half", "vstore_half_rtz"}));
  EXPECT_THAT(Gate(), Exits(0));
  WriteProgram("new", plan, Edited(kernel, {"3.0f", "3.02f"}));
  EXPECT_THAT(Gate("--filter third"), Exits(3, "wrong result"));
}

}  // namespace

}  // namespace clgate::test
