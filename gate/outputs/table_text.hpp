#pragma once

#include <string>

// The parts of a table of cases on the terminal.
namespace clgate {

inline constexpr size_t kStatusWidth = 10;

// A name that is too long for its column gets a line of its own.
std::string TableLine(std::string_view status, const std::string& name, size_t name_width,
                      const std::string& figures);

// Wrapped, with its own line breaks kept. "" for no text.
std::string Paragraph(std::string_view text, size_t indent);

}  // namespace clgate
