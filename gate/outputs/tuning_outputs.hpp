#pragma once

#include <filesystem>

#include "gate/tune/tuning.hpp"
#include "io/json_text.hpp"

namespace clgate {

// For each size: its winner, how much each axis matters, and its configurations.
std::string TerminalText(const Tuning& tuning);

// "--axis width=16 --axis wg=64", quoted for a shell. Empty with no winner, or nothing to choose.
std::string WinningOptions(const TunedSize& size);

// "1 of 2 sizes with a winner, after 9 rounds in 4 s; ties are within 5%".
std::string Headline(const Tuning& tuning);

Json ToJson(const Tuning& tuning);
// Reads a file of that JSON. Throws UsageError.
Tuning ReadTuning(const std::filesystem::path& path);

}  // namespace clgate
