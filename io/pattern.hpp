#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace clgate {

// An ECMAScript regular expression, within the limits that keep std::regex off the end of the
// stack.
class Pattern {
 public:
  // Throws UsageError when `expression` is not a regular expression.
  explicit Pattern(const std::string& expression);
  Pattern() : Pattern("") {}

  const std::string& text() const;

  bool IsFoundIn(std::string_view name) const;
  bool MatchesWhole(std::string_view name) const;
  // What its first group matches in `name`, or without a group, all of it.
  std::optional<std::string> CapturedIn(std::string_view name) const;
  std::string RemovedFrom(const std::string& name) const { return ReplacedIn(name, ""); }
  std::string ReplacedIn(const std::string& name, const std::string& replacement) const;

  // An expression that matches `text` and has no special character.
  static std::string Literal(std::string_view text);

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace clgate
