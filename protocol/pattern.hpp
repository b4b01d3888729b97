#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace clgate {

// A regular expression over case names. It keeps <regex> out of every other file.
class Pattern {
 public:
  // Throws UsageError when `expression` is not a regular expression.
  explicit Pattern(const std::string& expression);

  bool IsFoundIn(std::string_view name) const;
  bool MatchesWhole(std::string_view name) const;
  std::string RemovedFrom(const std::string& name) const { return ReplacedIn(name, ""); }
  std::string ReplacedIn(const std::string& name, const std::string& replacement) const;

  // An expression that matches `text` and has no special character.
  static std::string Literal(std::string_view text);

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

// Google Benchmark's filter: a search, negated by a leading '-'; "" and "all" admit everything.
class Filter {
 public:
  Filter() : Filter("") {}
  explicit Filter(std::string text);

  // Tries the plain name, and the name as Google Benchmark lists it.
  bool Admits(const std::string& plain_name) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  Pattern pattern_;
};

}  // namespace clgate
