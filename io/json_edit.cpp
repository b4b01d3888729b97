#include "io/json_edit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "io/json_text.hpp"
#include "io/text.hpp"

namespace clgate {

namespace {

struct Token {
  size_t start, end;
  int depth;  // of the brackets around it, without its own
};

// Strings, and single signs of all else, without blanks and comments.
std::vector<Token> TokensOf(std::string_view text) {
  std::vector<Token> tokens;
  int depth = 0;
  for (size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '/') at = EndOfComment(text, at);
    if (letter == '/' || Trim(text.substr(at, 1)).empty()) continue;
    if (letter == ']' || letter == '}') --depth;
    at = tokens
             .emplace_back(
                 Token{at, at + (letter == '"' ? StringLength(text.substr(at)) : 1), depth})
             .end -
         1;
    if (letter == '[' || letter == '{') ++depth;
  }
  return tokens;
}

}  // namespace

std::string WithItemsAppended(std::string text, const std::string& key,
                              const std::vector<std::string>& items) {
  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const std::string lines =
      fmt::format("{}    {}", line_end, fmt::join(items, ',' + line_end + "    "));
  const std::vector<Token> tokens = TokensOf(text);
  const auto sign = [&](size_t i) { return text[tokens.at(i).start]; };
  // Goes before the closing bracket's own line, so that a comment stays with the item before it.
  const auto append = [&](size_t closing, const std::string& more, const std::string& indent) {
    const size_t last_end = tokens.at(closing - 1).end;
    const bool is_first = sign(closing - 1) == '[' || sign(closing - 1) == '{';
    const size_t end = text.find_last_not_of(" \t\r\n", tokens.at(closing).start - 1) + 1;
    text.replace(end, tokens.at(closing).start - end, more + line_end + indent);
    return is_first ? text : text.insert(last_end, ",");
  };

  for (size_t i = 1; i + 2 < tokens.size(); ++i) {
    const auto [start, end, depth] = tokens[i];
    if (depth != 1 || sign(i + 1) != ':' || Json::parse(text.substr(start, end - start)) != key)
      continue;
    size_t closing = i + 3;
    while (tokens.at(closing).depth > 1) ++closing;
    if (sign(i + 2) == '[') return append(closing, lines, "  ");
    // A lone object stands for a list of one.
    text.insert(tokens[closing].end, "]").insert(tokens[i + 2].start, "[");
    return WithItemsAppended(text, key, items);
  }
  return append(tokens.size() - 1,
                fmt::format("{0}  {1}: [{2}{0}  ]", line_end, JsonLine(key), lines), "");
}

}  // namespace clgate
