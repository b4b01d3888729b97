#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgate {

inline constexpr size_t kTableColumns = 120;

// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

// ASCII only, so that the locale changes nothing.
std::string Lowercase(std::string_view text);

// Replaces control characters, which in a name from a file could redraw the terminal.
std::string Printable(std::string_view text);

// Breaks each line at blanks, and indents what follows a break.
std::string Wrapped(std::string_view text, size_t columns = kTableColumns);

}  // namespace clgate
