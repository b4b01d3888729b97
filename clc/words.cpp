#include "clc/words.hpp"

#include <algorithm>
#include <cctype>

namespace clgate::clc {
namespace {

std::string_view WithoutLanes(std::string_view type) {
  return type.substr(0, type.find_first_of("123468"));
}

}  // namespace

std::vector<std::string> WordsOf(Tokens tokens) {
  std::vector<std::string> words;
  for (const Token& token : tokens) {
    const bool continues =
        !words.empty() && !token.follows_blank &&
        IsOneOf(words.back() + token.text,
                {"->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",  "&&", "||",
                 "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
    (continues ? words.back() : words.emplace_back()) += token.text;
  }
  return words;
}

bool IsName(std::string_view word) {
  return !word.empty() &&
         (std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_');
}

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

bool IsIntegerType(std::string_view word) {
  return IsOneOf(WithoutLanes(word), {"char", "uchar", "short", "ushort", "int", "uint", "long",
                                      "ulong", "unsigned", "size_t"});
}

bool IsFloatingType(std::string_view word) {
  return IsOneOf(WithoutLanes(word), {"half", "float", "double"});
}

size_t ClosingOf(Words words, size_t open) {
  int depth = 0;
  for (size_t at = open; at < words.size(); ++at) {
    const char sign = words[at][0];
    if (sign == '(' || sign == '[' || sign == '{') ++depth;
    if (sign == ')' || sign == ']' || sign == '}') --depth;
    if (depth <= 0) return at;
  }
  return words.size();
}

Words Within(Words words, size_t open) {
  const size_t close = ClosingOf(words, open);
  return close > open ? words.subspan(open + 1, close - open - 1) : Words();
}

std::vector<Words> PartsOf(Words words, std::string_view separator) {
  std::vector<Words> parts;
  size_t first = 0;
  for (size_t at = 0; at < words.size(); at = ClosingOf(words, at) + 1) {
    if (words[at] != separator) continue;
    parts.push_back(words.subspan(first, at - first));
    first = at + 1;
  }
  if (!words.empty()) parts.push_back(words.subspan(first));
  return parts;
}

}  // namespace clgate::clc
