#pragma once

#include <filesystem>

#include "gate/tune/tuning.hpp"
#include "io/json_text.hpp"

namespace clgate {

std::string TerminalText(const Tuning& tuning);

// "1 of 2 sizes with a winner, after 9 rounds in 4 s; ties are within 5%".
std::string Headline(const Tuning& tuning);

Json ToJson(const Tuning& tuning);
// Reads a file of that JSON. Throws UsageError.
Tuning ReadTuning(const std::filesystem::path& path);

}  // namespace clgate
