#include "io/json_edit.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "io/json_text.hpp"

namespace clgate {

namespace {

TEST(JsonEdit, KeepsCommentsAndLineEnds) {
  EXPECT_EQ(
      WithItemsAppended("{\r\n  \"a\": [\r\n    1  // one ]\r\n  ]\r\n}\r\n", "a", {"2", "3"}),
      "{\r\n  \"a\": [\r\n    1,  // one ]\r\n    2,\r\n    3\r\n  ]\r\n}\r\n");
  EXPECT_EQ(WithItemsAppended("{}", "a", {"1"}), "{\n  \"a\": [\n    1\n  ]\n}");
}

TEST(JsonEdit, ChangesNothingButTheList) {
  const std::vector<std::string> gaps = {"", " ", "\n", " /* \"a\": [ */ ", " // } \"\n"};
  const std::vector<std::vector<std::string>> members = {
      {R"("a")", ":", "[", "]"},
      {R"("\u0061")", ":", "[", "12", ",", R"("]")", "]"},
      {R"("a")", ":", "{", R"("a")", ":", "[]", "}"},
      {R"("c")", ":", R"("a")"}};
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<std::string> tokens = members[random() % members.size()];
    if (random() % 2 == 0) tokens.insert(tokens.begin(), {R"("b")", ":", R"({"a": ["//"]})", ","});
    if (random() % 2 == 0) tokens.insert(tokens.end(), {",", R"("d")", ":", "true"});
    tokens.insert(tokens.begin(), "{");
    tokens.emplace_back("}");
    std::string text = random() % 2 == 0 ? "\xEF\xBB\xBF" : "";
    for (const std::string& token : tokens) text += gaps[random() % gaps.size()] + token;

    Json wanted = ParseJson(text, "before");
    if (wanted["a"].is_object()) wanted["a"] = Json::array({wanted["a"]});
    wanted["a"].push_back(7);
    EXPECT_EQ(ParseJson(WithItemsAppended(text, "a", {"7"}), "after"), wanted) << text;
  }
}

}  // namespace

}  // namespace clgate
