#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/pattern.hpp"

namespace clgate {

// Google Benchmark's filter: a search, negated by a leading '-'; "" and "all" admit everything.
class Filter {
 public:
  Filter() : Filter("") {}
  explicit Filter(std::string text);

  // Tries the plain name, and the name as Google Benchmark lists it.
  bool Admits(const std::string& plain_name) const;

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  Pattern pattern_;
};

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
