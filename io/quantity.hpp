#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgate {

using Seconds = std::chrono::duration<double>;

// `1000`, `64Ki`, `4Mi` or `1Gi`.
std::optional<uint64_t> ParseCount(std::string_view text);

// A finite number, 0 or more, that ends in `unit`.
std::optional<double> ParseWithUnit(std::string_view text, std::string_view unit);

// `200ms`, `90s`, `5m` or `1h`, above 0. `where` starts the UsageError's message.
Seconds ParseDuration(std::string_view text, std::string_view where);

// `5%` gives 0.05. The sign is required, since a bare 0.5 could mean 0.5% or 50%.
double ParsePercentage(std::string_view text, std::string_view where);

// The shortest text that tells this value from its neighbours, as a float where it is one.
std::string ShortestText(double value);

// Three significant digits and a unit.
std::string FormatNanoseconds(double nanoseconds);
std::string FormatDuration(Seconds duration);
std::string FormatBytes(double bytes);
std::string FormatWithPrefix(double value, std::string_view unit);

}  // namespace clgate
