#include "clc/lexer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clgate::clc {
namespace {

bool IsWordLetter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

// Reads a source letter by letter, and passes over each backslash that ends a line.
class Cursor {
 public:
  explicit Cursor(std::string_view source) : source_(source) { SkipSplices(); }

  bool has_more() const { return at_ < source_.size(); }
  char letter() const { return LetterAt(at_); }
  size_t offset() const { return at_; }
  size_t line() const { return line_; }
  size_t end_of_last() const { return end_of_last_; }

  char Take() {
    const char taken = letter();
    if (taken == '\n') ++line_;
    end_of_last_ = at_ = std::min(at_ + 1, source_.size());
    SkipSplices();
    return taken;
  }

  // Takes the two letters if they come next.
  bool TakePair(char first, char second) {
    Cursor after = *this;
    if (after.Take() != first || after.Take() != second) return false;
    *this = after;
    return true;
  }

 private:
  // A carriage return that stands alone ends a line, as it does for a compiler.
  char LetterAt(size_t at) const {
    if (at >= source_.size()) return '\n';
    return source_[at] == '\r' && !source_.substr(at).starts_with("\r\n") ? '\n' : source_[at];
  }

  void SkipSplices() {
    while (letter() == '\\') {
      size_t next = std::min(source_.find_first_not_of(" \t", at_ + 1), source_.size());
      if (LetterAt(next) == '\r') ++next;
      if (next == source_.size() || LetterAt(next) != '\n') return;
      at_ = next + 1;
      ++line_;
    }
  }

  std::string_view source_;
  size_t at_ = 0, end_of_last_ = 0, line_ = 1;
};

// Takes a blank or a comment, if one comes next. A comment that is not closed is none.
bool TakeBlank(Cursor& cursor) {
  Cursor after = cursor;
  if (cursor.letter() != '/') {
    if (std::isspace(static_cast<unsigned char>(after.Take())) == 0) return false;
  } else if (after.TakePair('/', '/')) {
    while (after.letter() != '\n') after.Take();
  } else {
    if (!after.TakePair('/', '*')) return false;
    for (; !after.TakePair('*', '/'); after.Take()) {
      if (!after.has_more()) return false;
    }
  }
  cursor = after;
  return true;
}

// A literal that is not closed ends with its line.
std::string TakeToken(Cursor& cursor) {
  if (cursor.TakePair('#', '#')) return "##";
  std::string text(1, cursor.Take());
  while (IsWordLetter(text[0]) && IsWordLetter(cursor.letter())) text += cursor.Take();
  for (bool is_open = text[0] == '"' || text[0] == '\''; is_open && cursor.letter() != '\n';) {
    text += cursor.Take();
    is_open = text.back() != text[0];
    if (text.back() == '\\') text += cursor.Take();
  }
  return text;
}

// Hands each token to `take`, and calls `end_directive` just past each directive's line break.
template <typename Take, typename End>
void Scan(std::string_view source, Take take, End end_directive) {
  Token next;
  size_t directives = 0;
  bool starts_line = true;
  for (Cursor cursor(source); cursor.has_more() || next.directive > 0;) {
    const bool ends_line = cursor.letter() == '\n';
    if (TakeBlank(cursor)) {
      next.follows_blank = true;
      starts_line |= ends_line;
      if (ends_line && std::exchange(next.directive, 0) > 0) end_directive(cursor);
      continue;
    }
    if (std::exchange(starts_line, false) && cursor.letter() == '#') next.directive = ++directives;
    next.begin = cursor.offset();
    next.line = cursor.line();
    next.text = TakeToken(cursor);
    next.end = cursor.end_of_last();
    take(next);
    next.follows_blank = false;
  }
}

}  // namespace

bool Token::is_name() const {
  return IsWordLetter(text[0]) && std::isdigit(static_cast<unsigned char>(text[0])) == 0;
}

std::vector<Token> Lex(std::string_view source) {
  std::vector<Token> tokens;
  Scan(
      source, [&](const Token& token) { tokens.push_back(token); }, [](const Cursor&) {});
  return tokens;
}

std::vector<Directive> DirectivesIn(std::string_view source) {
  std::vector<Directive> directives;
  const auto take = [&](const Token& token) {
    if (token.directive > directives.size()) {
      directives.push_back({{}, token.begin, 0, token.line});
    } else if (token.directive > 0) {
      directives.back().tokens.push_back(token);
    }
  };
  Scan(source, take, [&](const Cursor& past) {
    directives.back().end = past.offset();
    directives.back().next_line = past.line();
  });
  return directives;
}

std::string Directive::Header() const {
  const std::string rest = name() == "include" ? Spelling(Tokens(tokens).subspan(1)) : "";
  if (!rest.starts_with('"') && !rest.starts_with('<')) return "";
  return rest.substr(1, rest.find_first_of("\">", 1) - 1);
}

std::string Spelling(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens)
    text += (token.follows_blank && !text.empty() ? " " : "") + token.text;
  return text;
}

Tokens Enclosed(Tokens tokens, std::string_view open, std::string_view close) {
  const auto first = std::find(tokens.begin(), tokens.end(), open);
  int depth = 0;
  for (auto at = first; at != tokens.end(); ++at) {
    depth += (*at == open ? 1 : 0) - (*at == close ? 1 : 0);
    if (depth == 0) return {first + 1, at};
  }
  return {};
}

}  // namespace clgate::clc
