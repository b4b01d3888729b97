#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The one lexer of OpenCL C. The recorder has a copy of it, so it uses the standard library alone.
namespace clgate::clc {

// A word, a literal or a single sign. Comments and blanks are none, and a backslash at the end of a
// line joins it to the next.
struct Token {
  std::string text;
  size_t begin = 0, end = 0;  // its place in the source
  size_t line = 0;            // from 1
  bool follows_blank = false;
  size_t directive = 0;  // the number of the directive that it is part of, from 1; or 0

  bool operator==(std::string_view other) const { return text == other; }
  bool is_name() const;
};
using Tokens = std::span<const Token>;

std::vector<Token> Lex(std::string_view source);

// One line for the preprocessor, with all that continues it.
struct Directive {
  std::vector<Token> tokens;  // after the '#'
  size_t begin = 0, end = 0;  // from the '#' to just past the line break
  size_t first_line = 0, next_line = 0;

  std::string_view name() const { return tokens.empty() ? std::string_view() : tokens[0].text; }
  // The name in `include "name"` or `include <name>`, or "".
  std::string Header() const;
};

std::vector<Directive> DirectivesIn(std::string_view source);

// The tokens as text, with one blank wherever the source has any.
std::string Spelling(Tokens tokens);

// What lies between the first `open` and the `close` that matches it.
Tokens Enclosed(Tokens tokens, std::string_view open, std::string_view close);

}  // namespace clgate::clc
