#pragma once

#include <functional>
#include <stdexcept>
#include <string_view>

namespace clgate {

enum class ExitCode { kPass = 0, kRegression = 1, kUsage = 2, kBroken = 3, kUndecided = 4 };

// Bad usage, unreadable input or unwritable output. Every other exception means "broken".
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The one place where a program turns an exception into a message and an exit code.
int RunProgram(std::string_view name, const std::function<ExitCode()>& body);

}  // namespace clgate
