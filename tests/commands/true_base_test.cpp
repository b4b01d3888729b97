#include <fmt/format.h>

#include "tests/recording/pipeline_sandbox.hpp"

namespace clgate::test {
namespace {

// A project in repo/, whose suite takes its times from the file `times`.
class TrueBase : public PipelineSandbox {
 protected:
  static inline const std::string kBuild = R"( --build 'cp "$DOUBLES/plain-benchmark" suite')";

  Finished InRepository(const std::string& line) const {
    if (!Exists("repo")) {
      Write("repo/times", "a 100\n");
      Write("repo/main.cpp", "");
      Write("repo/kernel.cl", "");
      Write("repo/.gitignore", "suite\n");
      Shell("cd repo; git init -q; git add -A; git commit -qm first");
    }
    return Shell(kScriptedTimes + "commit() { git add -A && git commit -qm more; }; cd repo; " +
                 line);
  }
};

TEST_F(TrueBase, ABinaryThatIsOlderThanItsSourcesIsRefusedOrBuilt) {
  const std::string words = " ./suite --processes 1";
  ASSERT_THAT(InRepository("clgate baseline save" + words + kBuild), Exits(0));
  for (const std::string source : {"main.cpp", "kernel.cl"}) {
    InRepository("touch -d '1 hour ago' *; echo >> " + source);
    for (const std::string& command :
         {"baseline check" + words, "baseline check --stored" + words, "baseline save" + words,
          std::string("history record ./suite"),
          "gate --base-rev HEAD --suite suite --base-" + kBuild.substr(3)}) {
      EXPECT_THAT(InRepository("clgate " + command), Exits(2, "suite is older than " + source))
          << command;
    }
    EXPECT_THAT(InRepository(fmt::format("clgate baseline check{}{}", words, kBuild)),
                Exits(0, "1 same"));
  }
  // A kernel that the suite reads needs no build.
  EXPECT_THAT(InRepository("touch -d '1 hour ago' *; cp times kernel.cl; PLAIN_TIMES=kernel.cl "
                           "clgate baseline save" +
                           words),
              Exits(0));
}

TEST_F(TrueBase, ARebuiltBaseFarOffItsStoredFiguresDoesNotPass) {
  // The saved figures are of other code than the commit has.
  Write("stale", "a 10\n");
  ASSERT_THAT(InRepository("PLAIN_TIMES=../stale clgate baseline save ./suite --processes 2" +
                           kBuild + " && commit && rm -r results/baselines/.kept"),
              Exits(0));
  for (int check = 0; check < 2; ++check) {
    EXPECT_THAT(InRepository("clgate baseline check ./suite --undecided warn" + kBuild),
                Exits(4, "the rebuilt base gives 10 times its stored figure"));
  }
}

TEST_F(TrueBase, AKeptSuiteOfAnotherProtocolIsRebuiltOnce) {
  ASSERT_THAT(InRepository("clgate baseline save ./suite --processes 1" + kBuild + " && commit"),
              Exits(0));
  nlohmann::json greeting =
      nlohmann::json::parse(InRepository("cat results/baselines/*.json").output);
  greeting["protocol"] = 1;
  Write("greeting", greeting.dump());
  const std::string check =
      "PLAIN_GREETS_IF_KEPT=1 PLAIN_GREETING=$(cat ../greeting) clgate baseline check ./suite";
  EXPECT_THAT(InRepository(check), Exits(0, "Against the kept suite"));
  EXPECT_THAT(InRepository(check + kBuild + " --base-build false"),
              Exits(0, "Against the kept suite"));
  EXPECT_THAT(InRepository(check + kBuild), Exits(0, "code from git"));
  EXPECT_THAT(InRepository("clgate baseline check ./suite" + kBuild),
              Exits(0, "Against the kept suite"));
}

TEST_F(TrueBase, ARebuiltProgramWithOtherCountsDoesNotPass) {
  WriteProgram("stale", kPlan);
  InRepository("true");
  WriteProgram("repo/plan", std::string(kPlan) + "roundtrip t");
  IgnoreWholeTime();
  const std::string words = " pipeline --record --processes 1 --build true --config ../clgate.json";
  EXPECT_THAT(
      InRepository("commit; PLAN=../stale clgate baseline save" + words +
                   " && commit && rm -r results/baselines/.kept && clgate baseline check" + words),
      Exits(4, "the rebuilt base gives 2 times its stored figure"));
}

TEST_F(TrueBase, ABuildMayNotReplaceTheOtherSidesFiles) {
  const std::string gate =
      "echo 'a 200' > times; export O=$PWD/../shared; mkdir -p \"$O\"; clgate gate --base-rev "
      "HEAD ";
  EXPECT_THAT(
      InRepository(gate +
                   R"(--build 'cp "$DOUBLES/plain-benchmark" "$O"' --suite "$O/plain-benchmark")"),
      Exits(2, "shared/plain-benchmark, and a build writes it"));
  EXPECT_THAT(
      InRepository("export PLAIN_TIMES=$PWD/../shared/times; " + gate +
                   R"(--build 'cp "$DOUBLES/plain-benchmark" suite; cp times "$O"' --suite suite)"),
      Exits(2, "shared/times, and a build writes it"));
  EXPECT_THAT(InRepository("export PLAIN_TIMES=$PWD/../shared/times; " + gate +
                           R"(--build true --suite "$O/plain-benchmark")"),
              Exits(2, "reads nothing of the revision"));
}

TEST_F(TrueBase, EachBinaryIsHeldToTheSourcesThatItNames) {
  Write("repo/lib.c", "static int n = 1; int N(void) { return n++; }");
  Write("repo/app.c",
        "#include <unistd.h>\nint N(void); int main(int c, char** v) { N(); return "
        "execvp(\"plain-benchmark\", v); }");
  Write("repo/other.c", "");
  Write("repo/times", "a 100\n");
  const std::string save = "clgate baseline save ./suite --processes 1";
  ASSERT_THAT(InRepository("git init -q; git add -A; cc -shared -fPIC lib.c -o libn.so && cc app.c "
                           "-o suite ./libn.so && touch -d '1 hour' other.c && " +
                           save),
              Exits(0));
  EXPECT_THAT(InRepository("touch -d '1 min' lib.c; touch -d '2 min' suite; " + save),
              Exits(2, "libn.so is older than lib.c"));
}

TEST_F(TrueBase, ABuildMayNotReadTheWorkingTreesEdits) {
  EXPECT_THAT(
      InRepository(
          "echo >> main.cpp; export W=$PWD; clgate gate --base-rev HEAD --suite suite --build "
          R"('cat "$W/main.cpp"; cp "$DOUBLES/plain-benchmark" suite')"),
      Exits(2, "main.cpp from the working tree"));
}

TEST_F(TrueBase, ADeadGpuDoesNotBecomeTheCpu) {
  WriteProgram("plan", kPlan);
  const auto with_driver = [&](const std::string& library, const std::string& command) {
    return Shell(
        "mkdir -p vendors; cp /etc/OpenCL/vendors/pocl.icd vendors; echo " + library +
        " > vendors/gpu.icd; export OCL_ICD_VENDORS=$PWD/vendors; unset CLGATE_DEVICE; clgate " +
        command);
  };
  const std::string dead = "/absent/libnvidia-opencl.so.1";
  for (const std::string command : {"gate $TOY $TOY --filter beta", "record pipeline --out r"}) {
    EXPECT_THAT(with_driver(dead, command),
                Exits(3, "libnvidia-opencl is installed, and gives no device"));
    EXPECT_THAT(with_driver(dead, command + " --require-device cpu"), Exits(0));
  }
  EXPECT_THAT(with_driver("/absent/libRusticlOpenCL.so.1", "gate $TOY $TOY --filter beta"),
              Exits(0));
}

TEST_F(TrueBase, AnotherMachinesDamagedBaselineIsPassedOver) {
  Write("results/baselines/other.json", "<<<<<<< HEAD\n");
  EXPECT_THAT(Shell("ALTER_NAME='zink Vulkan 1.3(Card)' clgate baseline save $TOY --processes 1"),
              Exits(0, "zink-card"));
}

}  // namespace
}  // namespace clgate::test
