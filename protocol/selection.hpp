#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/pattern.hpp"

namespace clgate {

// One of `count` disjoint parts of a suite, numbered from 1.
struct Shard {
  uint64_t index = 1;
  uint64_t count = 1;

  static Shard Parse(std::string_view text);

  // Depends on the case's identity alone, so adding a case moves no other.
  bool Holds(std::string_view name) const;

  std::string Text() const;
};

using AxisOverrides = std::map<std::string, std::vector<std::string>>;

// Which cases a run was asked for. A suite records it, so that the diff can tell a case that has
// gone from one that was never selected.
struct Selection {
  std::string preset;
  AxisOverrides axes;
  Filter filter;
  Shard shard;

  bool Admits(const std::string& plain_name) const {
    return filter.Admits(plain_name) && shard.Holds(plain_name);
  }

  nlohmann::ordered_json ToJson() const;
  static Selection FromJson(const nlohmann::ordered_json& json);
};

}  // namespace clgate
