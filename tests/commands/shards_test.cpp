#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Shards : public Sandbox {
 protected:
  void GateEach() const {
    Write("times", "a 10\nb 10\nc 10\nd 10\ne 10\nf 10\n");
    Write("new", "a 10\nb 10\nc 20\nd 10\ne 10\nf 10\n");
    Shell(
        "gate() { clgate gate plain-benchmark plain-benchmark --new-env PLAIN_TIMES=new \"$@\"; };"
        "gate --json whole.json; for i in 1 2 3; do gate --shard $i/3 --json $i.json; done");
  }
};

TEST_F(Shards, MergeIntoTheVerdictOfTheWhole) {
  GateEach();
  EXPECT_THAT(Shell("clgate merge 1.json 2.json 3.json --json v.json"),
              Exits(1, "1 slower, 5 same"));
  // A shard asks for as much evidence as the whole suite does.
  EXPECT_EQ(Judged("c")["rounds"], 11);  // a case by itself needs 8
  EXPECT_EQ(ReadJson("whole.json")["cases"][0]["rounds"], 11);
}

TEST_F(Shards, OfAnotherComparisonAreRefused) {
  GateEach();
  Shell("cp $DOUBLES/plain-benchmark other; echo >> other");
  for (const std::string words :
       {"plain-benchmark --threshold 900%", "plain-benchmark --filter .", "./other"}) {
    Shell("clgate gate plain-benchmark " + words +
          " --new-env PLAIN_TIMES=new --shard 2/3 --json 2.json");
    EXPECT_THAT(Shell("clgate merge 1.json 2.json 3.json"), Exits(2, "do not belong together"))
        << words;
  }
}

TEST_F(Shards, ALostOrRepeatedOneIsNoPass) {
  GateEach();
  EXPECT_THAT(Shell("clgate merge 1.json 3.json"), Exits(3, "Shard 2/3 is missing"));
  EXPECT_THAT(Shell("clgate merge 1.json 1.json 3.json"), Exits(2, "given twice"));
  EXPECT_THAT(Shell("head -c 200 2.json > cut.json; clgate merge 1.json cut.json 3.json"),
              Exits(2, "cut.json"));
}

TEST_F(Shards, OfOneGpuDoNotStandInForAnothers) {
  Shell(
      "gate() { env CLGATE_DEVICE=gpu ALTER_GPU=1 ALTER_NAME=$1 ALTER_DRIVER=$2 clgate gate $TOY "
      "$TOY --shard $3/2 "
      "--json $1$2$3.json -- --axis size=1,2,3; }; gate A 1 1; gate A 1 2; gate B 1 2; gate A 2 1; "
      "gate A 2 2");
  EXPECT_THAT(Shell("clgate merge A11.json B12.json"), Exits(3, "Shard 2/2 of A is missing"));
  EXPECT_THAT(Shell("clgate merge A*.json"), Exits(0));
}

TEST_F(Shards, MayBeChosenByTheSuitesOwnFlag) {
  Shell(
      "for i in 1 2; do clgate gate $TOY $TOY --json $i.json -- --shard $i/2 --axis size=1,2,3; "
      "done");
  EXPECT_THAT(Shell("clgate merge 1.json 2.json"), Exits(0, "9 same"));
  EXPECT_THAT(Shell("clgate merge 1.json"), Exits(3, "Shard 2/2 is missing"));
}

}  // namespace
}  // namespace clgate::test
