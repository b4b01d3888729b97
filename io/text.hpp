#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgate {

// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

// ASCII only, so that the locale changes nothing.
std::string Lowercase(std::string_view text);

// Replaces control characters, which in a name from a file could redraw the terminal.
std::string Printable(std::string_view text);

// The words as a POSIX shell needs them typed.
std::string ShellLine(const std::vector<std::string>& words);

}  // namespace clgate
