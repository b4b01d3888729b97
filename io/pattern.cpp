#include "io/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "io/error.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

void RequireShort(std::string_view name) {
  if (name.size() <= kLongestName) return;
  throw UsageError(fmt::format("the name '{}...' is over the limit of {} bytes",
                               Printable(name.substr(0, 60)), kLongestName));
}

}  // namespace

struct Pattern::Compiled {
  std::regex regex;
  std::string text;
};

Pattern::Pattern(const std::string& expression) {
  if (expression.size() > kLongestPattern ||
      std::cmp_greater(std::ranges::count(expression, '('), kMostGroups)) {
    throw UsageError(fmt::format("a regular expression is over the limit of {} bytes or {} groups",
                                 kLongestPattern, kMostGroups));
  }
  try {
    compiled_ = std::make_shared<Compiled>(Compiled{std::regex(expression), expression});
  } catch (const std::regex_error& error) {
    // libstdc++ blames a glob's leading star on parentheses.
    const char* cause = expression.starts_with('*') ? "write .* for any text" : error.what();
    throw UsageError(fmt::format("'{}' is not a regular expression: {}", expression, cause));
  }
}

const std::string& Pattern::text() const { return compiled_->text; }

bool Pattern::IsFoundIn(std::string_view name) const {
  RequireShort(name);
  return std::regex_search(name.begin(), name.end(), compiled_->regex);
}

bool Pattern::MatchesWhole(std::string_view name) const {
  RequireShort(name);
  return std::regex_match(name.begin(), name.end(), compiled_->regex);
}

std::optional<std::string> Pattern::CapturedIn(std::string_view name) const {
  RequireShort(name);
  std::match_results<std::string_view::const_iterator> match;
  if (!std::regex_search(name.begin(), name.end(), match, compiled_->regex)) return std::nullopt;
  return match.str(match.size() > 1 ? 1 : 0);
}

std::string Pattern::ReplacedIn(const std::string& name, const std::string& replacement) const {
  RequireShort(name);
  return std::regex_replace(name, compiled_->regex, Replaced(replacement, "$", "$$"));
}

std::string Pattern::Literal(std::string_view text) {
  std::string literal;
  for (const char letter : text) {
    if (std::string_view(R"(\^$.|?*+()[{)").find(letter) != std::string_view::npos) literal += '\\';
    literal += letter;
  }
  return literal;
}

}  // namespace clgate
