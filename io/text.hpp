#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgate {

inline constexpr size_t kTableColumns = 120;

// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

// With `replacement` for each `part`. An empty part occurs nowhere.
std::string Replaced(std::string_view text, std::string_view part, std::string_view replacement);

// ASCII only, so that the locale changes nothing.
std::string Lowercase(std::string_view text);

// Replaces control characters, which in a name from a file could redraw the terminal.
std::string Printable(std::string_view text);

// "1 run", "2 runs".
std::string Counted(size_t count, std::string_view noun);

// "a, b, c, d, e and 7 more".
std::string FirstFew(const std::vector<std::string>& items);

// The end of a log, with each line indented behind a line break. Empty for an empty log.
std::string LastLines(std::string_view log);

// In quotes, and with an apostrophe before what a spreadsheet would run as a formula.
std::string CsvCell(std::string_view text);

// Breaks each line at blanks, and indents what follows a break.
std::string Wrapped(std::string_view text, size_t columns = kTableColumns);

}  // namespace clgate
