#pragma once

#include <optional>
#include <string>

#include "gate/model/policy.hpp"

namespace clgate {

inline constexpr const char* kConfigName = "clgate.json";

struct ConfigText {
  std::string text;
  std::string source;  // for messages
};

// Reads clgate.json. An "accept" entry that the base's config holds too has expired, and is left
// out. Throws a UsageError that names the file and the key.
Policy ParseConfig(const ConfigText& config, const std::optional<ConfigText>& base_config);

}  // namespace clgate
