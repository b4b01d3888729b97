#pragma once

#include <functional>
#include <string_view>

namespace clgate {

enum class ExitCode { kPass = 0, kRegression = 1, kUsage = 2, kBroken = 3, kUndecided = 4 };

// The one place where a program turns an exception into a message and an exit code.
int RunProgram(std::string_view name, const std::function<ExitCode()>& body);

}  // namespace clgate
