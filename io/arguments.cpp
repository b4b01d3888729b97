#include "io/arguments.hpp"

#include <algorithm>
#include <cstdlib>

#include "io/text.hpp"

namespace clgate {
namespace {

std::string ShellWord(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./%@";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return "'" + Replaced(word, "'", "'\\''") + "'";
}

}  // namespace

std::vector<std::string> WithoutFlags(const std::vector<std::string>& words,
                                      std::initializer_list<std::string_view> flags) {
  std::vector<std::string> kept;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view name = Split(words[i], '=').front();
    if (std::ranges::count(flags, name) == 0) {
      kept.push_back(words[i]);
    } else if (name == words[i]) {
      ++i;
    }
  }
  return kept;
}

bool HasFlag(const std::vector<std::string>& words, std::string_view flag) {
  return WithoutFlags(words, {flag}) != words;
}

std::vector<std::string> ForParser(const std::vector<std::string>& words) {
  std::vector<std::string> split;
  for (const std::string& word : words) {
    const bool is_empty = word.starts_with("--") && word.find('=') == word.size() - 1;
    split.push_back(word.substr(0, word.size() - (is_empty ? 1 : 0)));
    if (is_empty) split.emplace_back();
  }
  return {split.rbegin(), split.rend()};
}

std::string EnvironmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string ShellLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + ShellWord(word);
  return line;
}

}  // namespace clgate
