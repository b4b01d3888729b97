#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "protocol/result_format.hpp"

namespace clgate {

// Parses a Google Benchmark file as real programs write it: with bare NaN and Infinity, which
// become null, and with a log around it. The result has a `context` object and a `benchmarks`
// array. Throws a UsageError that starts with `source`.
Json ParseResultJson(std::string_view text, const std::string& source);

Json ReadResultJson(const std::filesystem::path& path);

}  // namespace clgate
