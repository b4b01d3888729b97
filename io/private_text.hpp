#pragma once

#include <string>
#include <utility>

namespace clgate {

// Text that may hold a secret: a program's output or arguments, or the value of an environment
// variable. It converts to no string and to no JSON, so it cannot reach a file by accident.
class PrivateText {
 public:
  PrivateText() = default;
  explicit PrivateText(std::string text) : text_(std::move(text)) {}

  bool empty() const { return text_.empty(); }
  const std::string& ForTerminal() const { return text_; }
  PrivateText operator+(const PrivateText& more) const { return PrivateText(text_ + more.text_); }

 private:
  std::string text_;
};

// Text for every output. Where it has placeholders, the terminal shows `in_full` instead.
struct RedactedText {
  std::string published = {};
  PrivateText in_full = {};

  bool empty() const { return published.empty(); }
  const std::string& ForTerminal() const {
    return in_full.empty() ? published : in_full.ForTerminal();
  }
};

}  // namespace clgate
