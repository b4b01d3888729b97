#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgate {

// A case is named `family/axis:value/...`. Google Benchmark appends this to a manually timed one.
inline constexpr std::string_view kManualTimeSuffix = "/manual_time";

// The cases that stand for a recorded program as a whole.
inline constexpr std::string_view kTotalPrefix = "total/";
inline constexpr std::string_view kFigurePrefix = "figure/";
inline constexpr const char* kWorkTime = "total/work_time";
inline constexpr const char* kWallTime = "total/wall_time";
inline constexpr const char* kDeviceTime = "total/device_time";
inline constexpr const char* kProgramResult = "total/result";

struct Setting {
  std::string axis;
  std::string value;

  bool operator==(const Setting&) const = default;
};

// The name without the suffixes that only say how it was timed, such as `iterations:10`.
std::string PlainName(std::string_view name);

// What two names share when they mean the same case: the plain name with its axes sorted.
std::string CaseIdentity(std::string_view name);

// The same with its suffixes, which tells apart two cases that differ in nothing else.
std::string FullIdentity(std::string_view name);

// With the family, what the configurations of one size share. The launches of a recorded kernel may
// have one fingerprint and other values, so each is a size of its own.
std::string SizeKey(std::string_view name, const std::string& fingerprint);

// "blur/use:2" for "blur/use:2/launch:17": the case of a recorded kernel that a launch belongs to.
std::string FirstLaunchOf(const std::string& name);

std::string_view FamilyOf(std::string_view name);
std::vector<Setting> SettingsOf(std::string_view name);
std::optional<std::string> AxisValueOf(std::string_view name, std::string_view axis);

}  // namespace clgate
