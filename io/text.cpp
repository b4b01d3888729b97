#include "io/text.hpp"

#include <algorithm>

namespace clgate {

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(static_cast<size_t>(std::ranges::count(text, separator)) + 1);
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string Replaced(std::string_view text, std::string_view part, std::string_view replacement) {
  std::string result;
  for (size_t at = 0; !part.empty() && (at = text.find(part)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  return result.append(text);
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(
      printable, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return printable;
}

std::string Counted(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::string FirstFew(const std::vector<std::string>& items) {
  const size_t shown = std::min<size_t>(items.size(), 5);
  std::string text;
  for (size_t i = 0; i < shown; ++i) text += (i == 0 ? "" : ", ") + items[i];
  return shown == items.size() ? text
                               : text + " and " + std::to_string(items.size() - shown) + " more";
}

std::string LastLines(std::string_view log) {
  constexpr size_t kMostLines = 20;
  constexpr size_t kMostBytes = 8192;
  log = Trim(log);
  if (log.empty()) return "";
  const std::vector<std::string_view> lines =
      Split(log.substr(log.size() - std::min(log.size(), kMostBytes)), '\n');
  std::string tail;
  for (size_t i = lines.size() - std::min(lines.size(), kMostLines); i < lines.size(); ++i)
    tail += "\n  " + Printable(lines[i]);
  return tail;
}

std::string CsvCell(std::string_view text) {
  const char* start = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  return start + Replaced(text, "\"", "\"\"") + '"';
}

std::string Wrapped(std::string_view text, size_t columns) {
  constexpr std::string_view kIndent = "    ";
  std::string wrapped;
  for (std::string_view line : Split(text, '\n')) {
    for (size_t width = columns; line.size() > width; width = columns - kIndent.size()) {
      const size_t blank = line.rfind(' ', width);
      if (blank == std::string_view::npos || blank < line.find_first_not_of(' ')) break;
      wrapped.append(line.substr(0, blank)).append("\n").append(kIndent);
      line.remove_prefix(blank + 1);
    }
    wrapped.append(line).append("\n");
  }
  return wrapped;
}

}  // namespace clgate
