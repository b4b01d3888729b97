#pragma once

#include <stdexcept>

namespace clgate {

// Bad usage, unreadable input or unwritable output. Every other exception means "broken".
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace clgate
