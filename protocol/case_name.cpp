#include "protocol/case_name.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/pattern.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

bool IsTimingSuffix(std::string_view part) {
  return part == "manual_time" || part.starts_with("iterations:") ||
         part.starts_with("min_time:") || part.starts_with("min_warmup_time:") ||
         part.starts_with("repeats:");
}

// `size:4` is a setting; the `std::vector` in a templated benchmark's name is not.
bool IsSetting(std::string_view part) {
  const size_t colon = part.find(':');
  return colon != std::string_view::npos && colon > 0 && !part.substr(colon).starts_with("::");
}

std::vector<std::string_view> PlainParts(std::string_view name) {
  std::vector<std::string_view> parts = Split(name, '/');
  parts.erase(std::remove_if(parts.begin() + 1, parts.end(), IsTimingSuffix), parts.end());
  return parts;
}

// Unnamed arguments are known by their position, so they keep their order.
std::string JoinedInOrder(std::vector<std::string_view> parts) {
  const auto settings = std::stable_partition(
      parts.begin() + 1, parts.end(), [](std::string_view part) { return !IsSetting(part); });
  std::sort(settings, parts.end());
  return fmt::format("{}", fmt::join(parts, "/"));
}

}  // namespace

std::string PlainName(std::string_view name) {
  return fmt::format("{}", fmt::join(PlainParts(name), "/"));
}

std::string CaseIdentity(std::string_view name) { return JoinedInOrder(PlainParts(name)); }

std::string FullIdentity(std::string_view name) { return JoinedInOrder(Split(name, '/')); }

std::string SizeKey(std::string_view name, const std::string& fingerprint) {
  if (fingerprint.empty()) return "";
  return fmt::format("{} {} {}", fingerprint, AxisValueOf(name, "use").value_or(""),
                     AxisValueOf(name, "launch").value_or(""));
}

std::string FirstLaunchOf(const std::string& name) {
  static const Pattern kLaterLaunch("/launch:[0-9]+(/side:new)?$");
  return name.find("/launch:") == std::string::npos ? name : kLaterLaunch.RemovedFrom(name);
}

std::string_view FamilyOf(std::string_view name) { return name.substr(0, name.find('/')); }

std::vector<Setting> SettingsOf(std::string_view name) {
  const std::vector<std::string_view> parts = PlainParts(name);
  std::vector<Setting> settings;
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    if (!IsSetting(*part)) continue;
    const size_t colon = part->find(':');
    settings.push_back({std::string(part->substr(0, colon)), std::string(part->substr(colon + 1))});
  }
  return settings;
}

std::optional<std::string> AxisValueOf(std::string_view name, std::string_view axis) {
  for (const Setting& setting : SettingsOf(name)) {
    if (setting.axis == axis) return setting.value;
  }
  return std::nullopt;
}

}  // namespace clgate
