#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

class Config : public Sandbox {
 protected:
  Finished Run(const std::string& config, const std::string& flags = "") const {
    Write("clgate.json", config);
    return Shell("clgate compare a.json b.json --json v.json " + flags);
  }

  void SlowOneCaseByATenth() const {
    WriteTimes("a.json", {{"blur/n:1", {100}}, {"sum", {100}}});
    WriteTimes("b.json", {{"blur/n:1", {110}}, {"sum", {100}}});
  }
};

TEST_F(Config, SetsThresholdsAndIgnoresCases) {
  SlowOneCaseByATenth();
  EXPECT_THAT(Run(R"({"schema": 1})"), Exits(1));
  EXPECT_THAT(Run(R"({"threshold": "20%"})"), Exits(0));
  EXPECT_THAT(Run(R"({"threshold": "20%"})", "--threshold 5%"), Exits(1));
  EXPECT_THAT(Run(R"({"rules": [{"case": "blur/.*", "threshold": "20%"}]})"), Exits(0));
  EXPECT_THAT(Run(R"({"rules": [{"case": "blur", "threshold": "20%"}]})"), Exits(1));
  EXPECT_THAT(Run(R"({"rules": [{"case": "blur/.*", "ignore": true}]})"), Exits(0, "pass: 1 same"));
  EXPECT_THAT(Run(R"({"rules": [{"case": ".*", "ignore": true}]})"), Exits(3));
}

TEST_F(Config, ARuleThatTheBaseLacksIsNamedAndItsRowShowsTheThreshold) {
  SlowOneCaseByATenth();
  const std::string config = R"({"rules": [{"case": "blur/.*", "threshold": "20%"}]})";
  Write("none.json", "{}");
  Write("merged.json", config);
  EXPECT_THAT(Run(config, "--base-config none.json"),
              AllOf(Exits(0, R"(a rule that the base lacks: {"case":"blur/.*")"),
                    Says("+10.0% threshold 20%")));
  EXPECT_EQ(Judged("blur/n:1")["threshold"], 0.2);
  EXPECT_EQ(Judged("sum")["threshold"], 0.05);
  EXPECT_THAT(Run(config, "--base-config merged.json"), AllOf(Exits(0), Not(Says("a rule that"))));
}

TEST_F(Config, AcceptsASlowdownUpToItsSizeUntilItIsMerged) {
  SlowOneCaseByATenth();
  const std::string config = R"({"accept": [{"case": "blur/.*", "slower": "15%"}]})";
  EXPECT_THAT(Run(config), Exits(0, "1 accepted"));
  EXPECT_THAT(Run(R"({"accept": [{"case": "blur/.*", "slower": "7%"}]})"), Exits(1));
  Write("merged.json", R"({"accept": [{"slower": "15%", "case": "blur/.*"}]})");
  EXPECT_THAT(Run(config, "--base-config merged.json"), Exits(1));
}

TEST_F(Config, TakesTheEntryThatAFailureSuggests) {
  WriteTimes("a.json", {{"sum<\"a\">(1.5)", {100, 101, 102}}});
  WriteTimes("b.json", {{"sum<\"a\">(1.5)", {130, 131, 133}}});
  ASSERT_THAT(Run("{}"), Exits(1));
  const std::string advice = ReadJson("v.json")["cases"][0]["accept"];
  const std::string entry = advice.substr(4, advice.rfind('}') - 3);
  EXPECT_THAT(Run(R"({"accept": [)" + entry + "]}"), Exits(0, "1 accepted")) << entry;
}

TEST_F(Config, AcceptsARemovalAndFollowsARename) {
  WriteTimes("a.json", {{"blur/n:1", {100}}, {"old/n:1", {100}}, {"sum", {100}}});
  WriteTimes("b.json", {{"box/n:1", {200}}, {"sum", {100}}});
  EXPECT_THAT(Run("{}"), Exits(3, "2 missing"));
  EXPECT_THAT(Run(R"({"accept": [{"case": "old/.*", "removed": true},
                                 {"family": "box", "was": "blur"}]})"),
              Exits(1));
  EXPECT_THAT(Statuses(), ElementsAre(Pair("box/n:1", "slower"), Pair("old/n:1", "accepted"),
                                      Pair("sum", "same")));
}

TEST_F(Config, MayHaveAByteOrderMarkCrlfAndComments) {
  SlowOneCaseByATenth();
  EXPECT_THAT(Run("\xEF\xBB\xBF{\r\n  // noisy\r\n  \"threshold\": \"20%\"\r\n}\r\n"), Exits(0));
}

TEST_F(Config, MistakesAreNamedWithTheirPlace) {
  SlowOneCaseByATenth();
  for (const auto& [config, message] : std::map<std::string, std::string>{
           {R"({"treshold": "5%"})", "clgate.json: unknown key 'treshold'"},
           {R"({"threshold": 5})", "must be a percentage in quotes"},
           {R"({"threshold": "5"})", "'5' is not a percentage"},
           {R"({"rules": [], "rules": []})", "the key \"rules\" occurs twice"},
           {R"({"schema": 2})", "it has schema 2"},
           {R"({"rules": [{"case": "("}]})", "rules[0].case: '(' is not a regular expression"},
           {R"({"accept": [{"case": "x"}]})", "accept[0]: it needs"},
           {"{\n\"rules\": [,\n}", "line 2"}}) {
    EXPECT_THAT(Run(config), Exits(2, message));
  }
}

}  // namespace
}  // namespace clgate::test
