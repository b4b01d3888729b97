#include "clc/lexer.hpp"

#include <gmock/gmock.h>

#include <random>

namespace clgate::clc {
namespace {

std::vector<std::string> TextsIn(const std::string& source) {
  std::vector<std::string> texts;
  for (const Token& token : Lex(source)) texts.push_back(token.text);
  return texts;
}

TEST(Lexer, FindsTheSameTokensWhateverLiesBetweenOrWithinThem) {
  const std::vector<std::string> words = {"kernel",         "x1",  "[",   "##", "+",
                                          R"("a // \" b")", "'/'", "0x1F"};
  const std::vector<std::string> gaps = {" ", "\r\n", "/* atomic_inc(n) \" \n*/",
                                         "// it's \\\n gone\n", "/*/ */"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::string> wanted;
    std::string source;
    for (int i = 0; i < 12; ++i) {
      wanted.push_back(words[random() % words.size()]);
      source += wanted.back() + gaps[random() % gaps.size()];
    }
    const size_t place = random() % source.size();
    if (place == 0 || source[place - 1] != '\\') source.insert(place, "\\\n");
    ASSERT_EQ(TextsIn(source), wanted) << source;
  }
}

TEST(Lexer, FindsDirectivesOutsideCommentsWithTheirLines) {
  const std::string source =
      "/*\n#include <no.h>\n*/ # include <a/b.h> /* more\n*/\nx # y\n#define A \\\n 1";
  const std::vector<Directive> found = DirectivesIn(source);
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].Header(), "a/b.h");
  EXPECT_EQ(found[0].first_line, 3U);
  EXPECT_EQ(found[0].next_line, 5U);
  EXPECT_EQ(source.substr(found[0].end, 5), "x # y");
  EXPECT_EQ(Spelling(found[1].tokens), "define A 1");
}

}  // namespace
}  // namespace clgate::clc
