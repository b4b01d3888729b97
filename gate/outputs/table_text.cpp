#include "gate/outputs/table_text.hpp"

#include <fmt/format.h>

#include "io/text.hpp"

namespace clgate {

std::string TableLine(std::string_view status, const std::string& name, size_t name_width,
                      const std::string& figures) {
  const std::string start = fmt::format("{:<{}}{}", status, kStatusWidth, Printable(name));
  if (Trim(figures).empty()) return start + '\n';
  const std::string_view cells =
      std::string_view{figures}.substr(0, figures.find_last_not_of(' ') + 1);
  const size_t width = kStatusWidth + name_width;
  if (name.size() > name_width) return fmt::format("{}\n{:<{}}{}\n", start, "", width, cells);
  return fmt::format("{:<{}}{}\n", start, width, cells);
}

std::string Paragraph(std::string_view text, size_t indent) {
  std::string paragraph;
  for (const std::string_view line : Split(text, '\n')) {
    const std::string wrapped = Wrapped(Printable(line), kTableColumns - indent);
    for (const std::string_view part : Split(wrapped, '\n')) {
      if (!part.empty()) paragraph += fmt::format("{:<{}}{}\n", "", indent, part);
    }
  }
  return paragraph;
}

}  // namespace clgate
