#include "protocol/selection.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/hash.hpp"

namespace clgate {

Filter::Filter(std::string text)
    : text_(text == "all" ? "" : std::move(text)),
      pattern_(text_.substr(text_.starts_with('-') ? 1 : 0)) {}

bool Filter::Admits(const std::string& plain_name) const {
  if (text_.empty()) return true;
  const bool found = pattern_.IsFoundIn(plain_name) ||
                     pattern_.IsFoundIn(plain_name + std::string(kManualTimeSuffix));
  return found != text_.starts_with('-');
}

Shard Shard::Parse(std::string_view text) {
  if (const auto parts = Split(text, '/'); parts.size() == 2) {
    const auto index = ParseCount(parts[0]);
    const auto count = ParseCount(parts[1]);
    if (index && count && *index >= 1 && *index <= *count) return {*index, *count};
  }
  throw UsageError(fmt::format("'{}' is not a shard: write I/N with I from 1 to N, as 2/4", text));
}

bool Shard::Holds(std::string_view name) const {
  return count == 1 || Hash(CaseIdentity(name)) % count == index - 1;
}

std::string Shard::Text() const { return fmt::format("{}/{}", index, count); }

nlohmann::ordered_json Selection::ToJson() const {
  return {{"preset", preset}, {"axes", axes}, {"filter", filter.text()}, {"shard", shard.Text()}};
}

Selection Selection::FromJson(const nlohmann::ordered_json& json) {
  return {.preset = json.at("preset"),
          .axes = json.at("axes").get<AxisOverrides>(),
          .filter = Filter(json.at("filter").get<std::string>()),
          .shard = Shard::Parse(json.at("shard").get<std::string>())};
}

}  // namespace clgate
