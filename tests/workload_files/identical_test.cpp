// Cases that are identical on both sides, and the flags that choose what is timed.

#include "tests/workload_files/two_sides.hpp"

namespace clgate::test {
namespace {

class IdenticalCases : public TwoSides {
 protected:
  // With no layer, and rounds that pass at once.
  Finished PlainGate(const std::string& flags = "") const {
    return Shell("clgate gate base new --threshold 100000% --json v.json " + flags);
  }

  bool IsIdentical(const std::string& name = "w/n:100") const {
    return Judged(name).value("identical", false);
  }
};

TEST_F(IdenticalCases, RunOnceForTheirCheckAndFigures) {
  const std::string talks = Kernel("if (i == 0) printf(\"\"); " + std::string(kRight));
  WriteSide("base", "{}", talks);
  EXPECT_THAT(GateChange("{}", talks), Exits(0, "so run only once: 1 case."));
  const nlohmann::json row = Judged("w/n:100");
  EXPECT_EQ(row["status"], "same");
  EXPECT_EQ(row["identical"], true);
  EXPECT_EQ(row["checked"], true);
  EXPECT_EQ(row["new"], 100'000);
  EXPECT_FALSE(row.contains("rounds"));

  EXPECT_THAT(Gate("base new --time-all"), Exits(0, "5 rounds"));
  EXPECT_FALSE(IsIdentical());
  EXPECT_THAT(Gate("base new --time-all --changed-only"), Exits(2, "and not both"));
  EXPECT_THAT(Gate("base new --metric no_such_ns"), Exits(3, "Nothing was compared"));
}

TEST_F(IdenticalCases, AreBrokenIfWrongUnlessTheyAreNotRun) {
  for (const char* side : {"base", "new"})
    WriteSide(side, "{}", Kernel("if (i < n - 1) out[i] = 1;"));
  EXPECT_THAT(Gate(), Exits(3, "out[99] is unwritten"));
  EXPECT_THAT(Gate("base new --changed-only"), Exits(0, "so not run: 1 case."));
  EXPECT_TRUE(IsIdentical());
  EXPECT_EQ(Judged("w/n:100")["checked"], false);
  EXPECT_EQ(Judged("w/n:100")["new"], nullptr);
  EXPECT_THAT(Shell("clgate merge v.json"), Exits(0, "1 same"));
}

TEST_F(IdenticalCases, AreNotThoseWithAnyOtherInput) {
  const std::string data(400, '\0');
  const std::string base = R"({"buffers": {"in": {"fill": {"file": "in.bin"}}}})";
  WriteSide("base", base);
  Write("base/in.bin", data);
  const auto is_identical = [&](const std::string& patch, const std::string& bytes,
                                const std::string& flags = "") {
    nlohmann::json merged = nlohmann::json::parse(base);
    merged.merge_patch(nlohmann::json::parse(patch));
    WriteSide("new", merged.dump());
    Write("new/in.bin", bytes);
    Gate("base new --changed-only " + flags);
    return IsIdentical();
  };
  const auto step = [](const std::string& count, const std::string& local) {
    return R"({"steps": [{"kernel": "twice", "args": ["in", "out", {"int": )" + count +
           R"(}], "global": 128, "local": )" + local + "}]}";
  };
  EXPECT_TRUE(is_identical(step("100", "64"), data));
  EXPECT_FALSE(is_identical(step("99", "64"), data));
  EXPECT_FALSE(is_identical(step("100", "32"), data));
  EXPECT_FALSE(is_identical("{}", data.substr(1) + '\1'));
  EXPECT_FALSE(is_identical(R"({"options": "-cl-opt-disable"})", data));
  EXPECT_FALSE(is_identical(R"({"time": "host"})", data));
  EXPECT_FALSE(is_identical(R"({"check": {"tolerance": {"rel": 1}}})", data));
  EXPECT_FALSE(is_identical("{}", data, "--new-env ANYTHING=1"));
  EXPECT_THAT(ReadJson("v.json")["notes"].dump(), HasSubstr("runner, driver or environment"));
}

TEST_F(IdenticalCases, MayDifferInACommentOrANeighbourThatStillBuilds) {
  WriteSide("base", "{}", kTwice + Kernel("out[i] = 1;", "other"));
  WriteSide("new", "{}", "// Doubles.\n" + (kTwice + Kernel("out[i] = 2;", "other")));
  EXPECT_THAT(PlainGate("--changed-only"), Exits(0));
  EXPECT_TRUE(IsIdentical());
  WriteSide("new", "{}", kTwice + Kernel("out[i] = undeclared;", "other"));
  EXPECT_THAT(PlainGate("--changed-only"), Exits(3, "undeclared"));
}

TEST_F(IdenticalCases, AreNotThoseWhoseOptionalHeaderHasChanged) {
  const std::string source =
      "#if __has_include(\"t.h\")\n#include \"t.h\"\n#else\n#define F 2\n#endif\n" +
      Kernel("if (i < n) out[i] = F * in[i];");
  for (const char* side : {"base", "new"}) WriteSide(side, "{}", source);
  EXPECT_THAT(PlainGate(), Exits(0, "identical"));
  Write("new/t.h", "#define F 3\n");
  EXPECT_THAT(PlainGate(), Exits(3, "wrong result"));
}

TEST_F(IdenticalCases, AreNeverThoseOfACppSuiteOrAScript) {
  WriteSide("base");
  Write("bench", "#!/bin/sh\nexec clgate-bench --workload base \"$@\"\n");
  for (const char* suites : {"./bench ./bench", R"("$TOY" "$TOY")"}) {
    EXPECT_THAT(
        Shell(std::string("chmod +x bench; clgate gate --changed-only --threshold 100000% ") +
              suites),
        AllOf(Exits(0, "Every case is timed"), Says("5 rounds")));
  }
}

TEST_F(IdenticalCases, NeedNoShareOfTheEvidence) {
  for (const std::string side : {"base", "new"}) {
    WriteSide(side, R"({"name": "many", "axes": {"n": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}})");
    Shell("cd " + side + " && mkdir many && mv *.* many");
    WriteSide(side, "{}", kTwice + std::string(side == "new" ? "// SLOW" : ""));
  }
  EXPECT_THAT(Gate(), Exits(1, "1 slower, 12 same"));
  EXPECT_EQ(Judged("w/n:100")["rounds"], 8);

  // The slower case goes on alone, and the others are left open.
  EXPECT_THAT(Gate("base new --time-all --fail-fast"),
              AllOf(Exits(1, "1 slower, 12 undecided"), Says("--fail-fast ended the gate")));
  EXPECT_EQ(Judged("w/n:100")["rounds"], 12);
  EXPECT_EQ(Judged("many/n:1")["rounds"], 1);
}

TEST_F(IdenticalCases, AreTimedByCalibrate) {
  WriteSide("base");
  EXPECT_THAT(Shell(kScriptedTimes + "clgate calibrate base --trials 1"), Exits(0, "0.0% w/n:100"));
}

// Those beyond 8 MiB are files, which are read in blocks of 4 MiB.
using LargeBuffers = TwoSides;

TEST_F(LargeBuffers, AreCheckedToTheirLastElementInEveryRound) {
  const std::string large = R"({"axes": {"n": [2500001]}})";
  WriteSide("base", large);
  EXPECT_THAT(GateChange(large, Kernel("if (i < n) out[i] = 2.000001f * in[i];")),
              Exits(0, "5 rounds"));
  EXPECT_EQ(Judged("w/n:2500001")["checked"], true);
  EXPECT_THAT(GateChange(large, Kernel("if (i < n) out[i] = 2 * in[i] + (i == n - 1);")),
              AllOf(Exits(3, "out[2500000] is"), Says("1 of 2500001 values")));
  EXPECT_THAT(GateChange(large, Kernel(kRight + std::string("if (i == n - 2) in[i] = 7;"))),
              Exits(3, "in[2499999] was"));
}

}  // namespace
}  // namespace clgate::test
