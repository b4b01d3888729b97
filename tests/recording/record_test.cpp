#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

class Record : public PipelineSandbox {
 protected:
  // Each case of the recording "r", and whether its replay is checked.
  std::map<std::string, bool> Replay() const {
    EXPECT_THAT(Shell("clgate-bench --workload r --benchmark_dry_run --benchmark_out=out.json"),
                Exits(0));
    std::map<std::string, bool> cases;
    const nlohmann::json results = ReadJson("out.json");
    for (const nlohmann::json& row : results.at("benchmarks")) {
      const std::string name = row.at("name");
      cases[name.substr(0, name.rfind('/'))] = row.value("checked", false);
    }
    return cases;
  }

  bool Lacks(const std::string& module) const {
    return Shell("/usr/bin/python3 -c 'import " + module + "'").code != 0;
  }
};

TEST_F(Record, EachFeatureReplaysWithItsOutputAndLeavesTheProgramAsItIs) {
  std::string features;
  std::map<std::string, bool> cases;
  for (const char* name : {"headers", "macro_header", "linked", "cached", "values", "twice",
                           "parts", "mapped", "unreadable", "images", "offset", "held_back",
                           "threads", "callback", "svm", "image_over_buffer", "unprofiled"}) {
    features += std::string(" ") + name;
    cases[name] = true;
  }
  const Finished alone = Shell("features" + features);
  const Finished recorded = Shell("clgate record features --out r --" + features);
  ASSERT_THAT(recorded, Exits(0, "cover 100.0%"));
  EXPECT_EQ(recorded.output, alone.output);
  EXPECT_THAT(Replay(), ::testing::IsSupersetOf(cases));
  EXPECT_TRUE(ReadJson("r/cached.json").contains("binary"));
  EXPECT_TRUE(ReadJson("r/headers.json").contains("sources"));
  EXPECT_TRUE(ReadJson("r/linked.json").contains("link"));
  EXPECT_EQ(ReadJson("r/mapped.json")["buffers"]["out"]["memory"], "host");
  EXPECT_EQ(ReadJson("r/svm.json")["buffers"]["in"]["memory"], "svm");
}

TEST_F(Record, CountsAndReplaysTheMemoryOfExtensions) {
  const std::string start = "export OCL_ICD_VENDORS=\"$DOUBLES/libextension-driver.so\"; ";
  const Finished recorded = Shell(start + "clgate record features --out r -- usm unknown_buffer");
  ASSERT_THAT(recorded, Exits(0, "cover 100.0%"));
  EXPECT_EQ(recorded.output, Shell(start + "features usm unknown_buffer").output);
  EXPECT_THAT(Replay(), ElementsAre(Pair("unknown_buffer", true), Pair("usm", true)));
  const nlohmann::json counts = ReadJson("r/clgate-recording.json").at("counts");
  EXPECT_EQ(counts.at("bytes_to_device"), 2 * 4096);
  EXPECT_EQ(counts.at("bytes_from_device"), 2 * 4096);
  EXPECT_EQ(counts.at("peak_memory"), 4 * 4096);
}

// scripts/dev/check-drivers runs these on drivers that have them.
TEST_F(Record, ReplaysProgramScopeVariablesAndUnevenGroupsWhereTheDriverHasThem) {
  std::string features;
  for (const std::string name : {" variables", " uneven"})
    features += Shell("features" + name).code == 0 ? name : "";
  if (features.empty()) GTEST_SKIP() << "this driver has neither";
  EXPECT_THAT(Shell("clgate record features --out r --" + features), Exits(0, "cover 100.0%"));
}

// The module is `kernel void spirv(global int* x) { x[get_global_id(0)] += 3; }`, through Clang and
// llvm-spirv.
constexpr const char* kTrySpirv = "cp '" SOURCE_FOLDER "/tests/data/spirv.spv' . && features spirv";

TEST_F(Record, SpirvIsRefusedWhereTheDriverLacksIt) {
  if (Shell(kTrySpirv).code == 0) GTEST_SKIP() << "this driver takes SPIR-V";
  Write("w.json",
        R"({"spirv": "spirv.spv", "buffers": {"x": {"type": "int", "count": 8, "fill": 1}},
            "steps": {"kernel": "spirv", "args": "x", "global": 8}})");
  EXPECT_THAT(Shell("clgate-bench --workload w.json"), Exits(3, "lacks SPIR-V"));
}

TEST_F(Record, CarriesSpirvWhereTheDriverTakesIt) {
  if (Shell(kTrySpirv).code != 0) GTEST_SKIP() << "this driver takes no SPIR-V";
  ASSERT_THAT(Shell("clgate record features --out r -- spirv"), Exits(0));
  EXPECT_THAT(Replay(), ElementsAre(Pair("spirv", true)));
  EXPECT_TRUE(ReadJson("r/spirv.json").contains("spirv"));
}

TEST_F(Record, ReplaysOnTheProgramsDeviceWhereSeveralAreOfTheRequiredType) {
  ASSERT_THAT(Shell("POCL_DEVICES='basic pthread' SECOND_DEVICE=1 "
                    "clgate record features --require-device cpu --out r -- twice"),
              Exits(0, "cover 100.0%"));
  EXPECT_THAT(ReadJson("r/clgate-recording.json")["uses"][0].value("device_address", ""),
              AllOf(::testing::StartsWith("Portable Computing Language, OpenCL"),
                    ::testing::EndsWith("\n1")));
}

TEST_F(Record, AGateReplaysOnTheProgramsDeviceAndNotOnTheUsualOne) {
  ASSERT_THAT(Shell("POCL_DEVICES='basic pthread' SECOND_DEVICE=1 clgate gate features features "
                    "--record --filter twice -- twice"),
              AllOf(Exits(0, "pthread-"), Not(Exits(0, "basic-"))));
}

// A GPU hashes and compares large buffers by itself.
TEST_F(Record, LargeBuffersGiveTheSameDataOnAGpuAndKeepTheirHoles) {
  const std::string gpu =
      "AS_GPU=1 CLGATE_DEVICE=gpu OCL_ICD_VENDORS=\"$DOUBLES/libextension-driver.so\" ";
  const std::string record = "clgate record host_edits --out ";
  ASSERT_THAT(Shell(record + "cpu -- large_and_sparse"), Exits(0, "cover 100.0%"));
  ASSERT_THAT(Shell(gpu + record + "r -- large_and_sparse"), Exits(0, "cover 100.0%"));
  for (const char* file : {"/mark.json", "/mark-use-2.json", "/mark-use-3.json"})
    EXPECT_EQ(ReadJson(std::string("r") + file), ReadJson(std::string("cpu") + file));
  EXPECT_LT(std::stoi(Shell("du -sm r").output), 16);
  EXPECT_THAT(Shell(gpu + "clgate gate host_edits host_edits --record --new-env EDITED=1 "
                          "--filter mark/use:3 --threshold 10000% -- large_and_sparse"),
              Exits(3, "b[17301504] is 4, expected 3"));
}

TEST_F(Record, TheCheckOfARecordingFailsAnEditedKernel) {
  ASSERT_THAT(Shell("clgate record features --out r -- twice"), Exits(0));
  EXPECT_THAT(Shell("sed -i 's/+ 1;/+ 2;/' r/programs/*/kernel.cl; clgate-bench --workload r"),
              Exits(3, "wrong result"));
}

TEST_F(Record, ALaunchThatFindsItsAnswerThereIsStillChecked) {
  WriteProgram("plan", Edited(kPlan, {"download", "launch again 1024 64 1 a t; download"}),
               std::string(kKernels) +
                   "kernel void again(global float* a, global float* u) { u[I] = 3 * a[I]; }");
  ASSERT_THAT(Shell("clgate record pipeline --out r"), Exits(0));
  EXPECT_TRUE(Replay().at("again"));
  EXPECT_THAT(
      Shell("sed -i 's/u.I. = /float x = /' r/programs/*/kernel.cl; clgate-bench --workload "
            "r/again.json"),
      Exits(3, "poison"));
}

TEST_F(Record, SeesChildProcessesAndOneThatOutlivesTheProgram) {
  EXPECT_THAT(Shell("clgate record sh --out r -- -c 'features twice; features twice offset'"),
              Exits(0, "of 3 launches"));
  WriteProgram("plan", Edited(kPlan, {"64 3", "64 50000"}));
  EXPECT_THAT(
      Shell("clgate record sh --out r -- -c "
            "'pipeline & until [ -e \"$CLGATE_RECORDING\"/*/uses/0 ]; do sleep 0.01; done'"),
      Exits(0, "of 50001 launches"));
  EXPECT_FALSE(Exists("r/twice.json"));
}

TEST_F(Record, SeesAProgramThatLoadsItsOwnCopyOfTheLoader) {
  if (Lacks("pyopencl")) GTEST_SKIP() << "it needs PyOpenCL";
  Write("bench.py", R"(
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
a = pyopencl.array.to_device(queue, numpy.arange(4096, dtype=numpy.float32))
print((2 * a + 1).get().sum())
)");
  ASSERT_THAT(
      Shell("mkdir own; cp -L $(ldd \"$DOUBLES/pipeline\" | grep -o '/[^ ]*libOpenCL[^ ]*') own;"
            "LD_LIBRARY_PATH=own clgate record /usr/bin/python3 --out r -- bench.py"),
      Exits(0, "cover 100.0%"));
  EXPECT_THAT(Replay(),
              AllOf(::testing::Contains(Pair("axpb", true)), Each(Pair(::testing::_, true))));
  EXPECT_TRUE(ReadJson("r/axpb.json").contains("sources"));
}

TEST_F(Record, NamesWhatItCannotReplay) {
  EXPECT_THAT(Shell("clgate record features --out r -- twice svm_pointers"),
              AllOf(Exits(0, "Not covered: svm_pointers ("),
                    Says("%): its memory holds pointers into SVM")));
  EXPECT_THAT(Shell("clgate record features --out s -- svm_pointers"),
              Exits(3, "svm_pointers (100.0%)"));
  const std::string gate = kScriptedTimes + "clgate gate r r --json v.json --min-coverage ";
  EXPECT_THAT(Shell(gate + "99.99% --undecided warn"),
              Exits(3, "Too little of the program is covered"));
  EXPECT_THAT(Shell(gate + "0%"), Exits(0, "Not covered: svm_pointers"));
  EXPECT_LT(ReadJson("v.json").at("coverage"), 1);
}

TEST_F(Record, AProgramThatGivesNothingIsBrokenWithItsLastOutput) {
  const auto gate = [&](const std::string& script, const std::string& flags = "") {
    return Shell("clgate gate sh sh --record --filter=-^total/w " + flags + " -- -c '" + script +
                 "'");
  };
  EXPECT_THAT(gate("echo $((6 * 7))"),
              AllOf(Exits(3, "launched no kernel"), Says("no use of OpenCL"), Says("42")));
  EXPECT_THAT(gate("features"),
              AllOf(Exits(3, "launched no kernel"), Not(Says("no use of OpenCL"))));
  EXPECT_THAT(gate("features twice; echo $((6 * 7)) >&2; exit 1"),
              AllOf(Exits(3, "exited with code 1"), Says("42")));
  EXPECT_THAT(gate("echo $((6 * 7)); sleep 100", "--record-timeout 1s"),
              AllOf(Exits(3, "timed out after 1"), Says("42")));
  EXPECT_THAT(gate("features twice; env -u LD_PRELOAD features linger"),
              Exits(3, "escapes the recorder: its process features"));
}

TEST_F(Record, StaysBoundedForManyLaunchesAndShapes) {
  WriteProgram("plan",
               "build; buffer a 4096 index; buffer t 4096 empty; launch scale 0 1 4000 a t;"
               "launch shift 64 64 200000 a a 1");
  ASSERT_THAT(Shell("clgate record pipeline --out r"), Exits(0, "of 204000 launches"));
  EXPECT_LT(std::stoi(Shell("du -sk --apparent-size r").output), 2000);
  double launches = 0;
  const nlohmann::json index = ReadJson("r/clgate-recording.json");
  for (const nlohmann::json& use : index.at("uses")) {
    for (const nlohmann::json& sample : use.at("samples"))
      launches += sample.at("weight").get<double>();
  }
  EXPECT_EQ(launches, 204000);
}

TEST_F(Record, AKernelWhoseCostVariesGetsLaterLaunchesToo) {
  WriteProgram("plan", "build; buffer a 256 index; launch level 256 64 40 a pass",
               "kernel void level(global float* a, int pass) { a[get_global_id(0)] += pass + 1; }");
  ASSERT_THAT(Shell(kScriptedTimes + "TIMER_BY_VALUE=1 clgate record pipeline --out r"), Exits(0));
  EXPECT_THAT(Replay(), AllOf(::testing::Contains(Pair("level", true)),
                              ::testing::Contains(Pair(HasSubstr("level/launch:"), true))));
}

TEST_F(Record, RefusesToOutgrowItsLimitOrToReplaceOtherFiles) {
  WriteProgram("plan", kPlan);
  EXPECT_THAT(Shell("clgate record pipeline --out r --record-limit 6Ki"),
              Exits(2, "over its limit of 6"));
  Write("mine/notes", "keep");
  EXPECT_THAT(Shell("clgate record pipeline --out mine"), Exits(2, "mine holds something else"));
  EXPECT_THAT(Shell("clgate record pipeline --out r && sed -i 's/64/32/' r/scale.json && clgate "
                    "record pipeline --out r"),
              Exits(2, "r is a recording that has been edited"));
  EXPECT_THAT(Shell("echo {} > r/clgate-recording.json; clgate gate r r"),
              Exits(2, "not a usable index"));
}

}  // namespace
}  // namespace clgate::test
