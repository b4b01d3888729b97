#include "clc/variables.hpp"

#include <algorithm>

namespace clgate::clc {

std::set<std::string> ProgramVariablesIn(Tokens tokens) {
  std::set<std::string> names;
  std::vector<std::string> words;  // of the declaration so far, up to its first name's end
  bool is_past_name = false;
  int depth = 0;
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  for (const Token& token : tokens) {
    if (token.directive > 0) continue;
    const bool ends_statement = token == ";" || token == "{" || token == "}";
    if (!is_past_name && (token == ";" || token == "=" || token == "[" || token == ",") &&
        (has("global") || has("__global")) && (depth == 0 || has("static")) && !has("typedef") &&
        (!has("const") || has("*")))
      names.insert(words.back());
    is_past_name |= token == "=" || token == "[" || token == "(" || token == ",";
    if (!is_past_name) words.push_back(token.text);
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (!ends_statement) continue;
    words.clear();
    is_past_name = false;
  }
  return names;
}

}  // namespace clgate::clc
