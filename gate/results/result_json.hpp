#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/json_text.hpp"

namespace clgate {

// Parses a Google Benchmark file as real programs write it: with bare NaN and Infinity, which
// become null, with control characters in strings, and with a log around it. A counter that is
// named like one of its row's own fields gets " counter" added. The result has a `context` object
// and a `benchmarks` array. Throws a UsageError that starts with `source`.
Json ParseResultJson(std::string_view text, const std::string& source);

Json ReadResultJson(const std::filesystem::path& path);

}  // namespace clgate
