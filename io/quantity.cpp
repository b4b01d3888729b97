#include "io/quantity.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "io/error.hpp"

namespace clgate {
namespace {

template <typename Number>
std::optional<Number> ParseBefore(std::string_view text, std::string_view unit) {
  if (!text.ends_with(unit)) return std::nullopt;
  text.remove_suffix(unit.size());
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string FormatScaled(double value, double step, std::span<const char* const> units) {
  size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) value /= step;
  if (std::abs(value) >= 999.5 || std::abs(value) < 0.1) {
    return fmt::format("{:.3g} {}", value, units[unit]);
  }
  const int decimals =
      static_cast<int>(std::abs(value) < 99.95) + (std::abs(value) < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

}  // namespace

std::optional<uint64_t> ParseCount(std::string_view text) {
  uint64_t scale = 1;
  for (const std::string_view unit : {"", "Ki", "Mi", "Gi"}) {
    const auto count = ParseBefore<uint64_t>(text, unit);
    if (count && *count <= std::numeric_limits<uint64_t>::max() / scale) return *count * scale;
    scale *= 1024;
  }
  return std::nullopt;
}

std::optional<double> ParseWithUnit(std::string_view text, std::string_view unit) {
  const auto number = ParseBefore<double>(text, unit);
  if (number && std::isfinite(*number) && *number >= 0) return number;
  return std::nullopt;
}

Seconds ParseDuration(std::string_view text, std::string_view where) {
  for (const auto& [unit, seconds] : {std::pair{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}}) {
    const auto number = ParseWithUnit(text, unit);
    if (number && *number > 0) return Seconds(*number * seconds);
  }
  throw UsageError(
      fmt::format("{}: '{}' is not a duration above 0: write 200ms, 90s or 5m", where, text));
}

double ParsePercentage(std::string_view text, std::string_view where) {
  if (const auto percent = ParseWithUnit(text, "%"); percent && *percent > 0) return *percent / 100;
  throw UsageError(
      fmt::format("{}: '{}' is not a percentage above 0: write 5% or 0.5%", where, text));
}

std::string ShortestText(double value) {
  if (std::isnan(value)) return "NaN";
  const auto narrow = static_cast<float>(value);
  return narrow == value ? fmt::format("{}", narrow) : fmt::format("{}", value);
}

std::string FormatNanoseconds(double nanoseconds) {
  return FormatScaled(nanoseconds, 1000, std::array{"ns", "us", "ms", "s"});
}

std::string FormatDuration(Seconds duration) { return FormatNanoseconds(duration.count() * 1e9); }

std::string FormatBytes(double bytes) {
  return FormatScaled(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string FormatWithPrefix(double value, std::string_view unit) {
  return FormatScaled(value, 1000, std::array{"", "k", "M", "G", "T", "P"}) + std::string(unit);
}

}  // namespace clgate
