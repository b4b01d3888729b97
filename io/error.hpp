#pragma once

#include <stdexcept>
#include <string>

#include "io/private_text.hpp"

namespace clgate {

// An error whose message may be published, and whose `detail` follows it on the terminal alone.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, PrivateText detail = {})
      : std::runtime_error(message), detail_(std::move(detail)) {}

  const PrivateText& detail() const { return detail_; }

 private:
  PrivateText detail_;
};

// Bad usage, unreadable input or unwritable output. Every other exception means "broken".
class UsageError : public Error {
 public:
  using Error::Error;
};

inline PrivateText DetailOf(const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return own != nullptr ? own->detail() : PrivateText();
}

// The message with its private detail.
inline std::string TerminalText(const std::exception& error) {
  return error.what() + DetailOf(error).ForTerminal();
}

}  // namespace clgate
