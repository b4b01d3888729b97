#pragma once

#include <array>
#include <cinttypes>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>

#include "recorder/records.hpp"

// A recording's data and programs are named for their content. The recorder gives the names, and
// clgate checks them.
namespace clgate::recorder {

inline std::string HashOf(std::string_view bytes) {
  std::array<char, 17> digits{};
  std::snprintf(digits.data(), digits.size(), "%016" PRIx64,
                uint64_t{std::hash<std::string_view>()(bytes)});
  return digits.data();
}

// `contents` are its files, by their names.
inline std::string IdOfProgram(const ProgramRecord& program,
                               const std::map<std::string, std::string>& contents) {
  std::string all = program.form + program.options;
  for (const SourceRecord& source : program.files) all += source.options + '\n';
  for (const auto& [name, content] : contents) all += name + HashOf(content);
  return HashOf(all);
}

}  // namespace clgate::recorder
