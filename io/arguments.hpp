#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace clgate {

// Leaves out each `--flag value` and `--flag=value` of the given flags.
std::vector<std::string> WithoutFlags(const std::vector<std::string>& words,
                                      std::initializer_list<std::string_view> flags);

bool HasFlag(const std::vector<std::string>& words, std::string_view flag);

// The words as CLI11 wants them: last first, and with an empty `--flag=` as two words, since it
// would take the next word for the value.
std::vector<std::string> ForParser(const std::vector<std::string>& words);

// The value of an environment variable of this process, or "".
std::string EnvironmentValue(const char* name);

// The words as a POSIX shell needs them typed.
std::string ShellLine(const std::vector<std::string>& words);

}  // namespace clgate
