#include "gate/verdict/config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/json_text.hpp"
#include "io/quantity.hpp"

namespace clgate {
namespace {

constexpr int kConfigSchema = 1;

// An object of the config, which knows its place for the sake of messages.
class Section {
 public:
  // A misspelt key would silently switch a rule off, so an unknown one is an error.
  Section(const Json& json, std::string place, std::initializer_list<std::string_view> keys)
      : json_(&json), place_(std::move(place)) {
    if (!json.is_object()) Fail("expected an object in { }");
    for (const auto& entry : json.items()) {
      if (std::ranges::count(keys, entry.key()) > 0) continue;
      Fail(fmt::format("unknown key '{}'; the keys here are {}", entry.key(),
                       fmt::join(keys, ", ")));
    }
  }

  const Json& json() const { return *json_; }
  bool Has(const char* key) const { return json_->contains(key); }

  std::string Text(const char* key) const {
    if (!Has(key) || !json()[key].is_string())
      Fail(fmt::format("'{}' must be text in quotes", key));
    return json()[key];
  }

  std::optional<bool> Flag(const char* key) const {
    if (!Has(key)) return std::nullopt;
    if (!json()[key].is_boolean()) Fail(fmt::format("'{}' must be true or false", key));
    return json()[key].get<bool>();
  }

  std::optional<double> Share(const char* key) const {
    if (!Has(key)) return std::nullopt;
    if (!json()[key].is_string()) Fail(fmt::format("'{}' must be a share in quotes: \"5%\"", key));
    return ParseShare(Text(key), fmt::format("{}: {}", place_, key));
  }

  Pattern Cases() const {
    const std::string expression = Text("case");
    try {
      return Pattern(expression);
    } catch (const UsageError& error) {
      Fail(error.what());
    }
  }

  std::vector<Section> List(const char* key, std::initializer_list<std::string_view> keys) const {
    std::vector<Section> sections;
    if (!Has(key)) return sections;
    if (!json()[key].is_array()) Fail(fmt::format("'{}' must be a list in [ ]", key));
    for (const Json& entry : json()[key]) {
      sections.emplace_back(entry, fmt::format("{}: {}[{}]", place_, key, sections.size()), keys);
    }
    return sections;
  }

  [[noreturn]] void Fail(std::string_view fault) const {
    throw UsageError(fmt::format("{}: {}", place_, fault));
  }

 private:
  const Json* json_;
  std::string place_;
};

// Unordered, so that moving a key does not revive an entry. The base's config is not checked: a
// change must be able to repair it.
nlohmann::json AcceptedInBase(const std::optional<ConfigText>& base_config) {
  if (!base_config) return nlohmann::json::array();
  const Json json = ParseJson(base_config->text, base_config->source);
  return nlohmann::json::parse(json.contains("accept") ? json["accept"].dump() : "[]");
}

void AddAcceptance(const Section& entry, Policy& policy) {
  if (entry.Has("family") || entry.Has("was")) {
    if (entry.json().size() > 2) entry.Fail("a rename takes 'family' and 'was' alone");
    policy.renames.push_back({entry.Text("family"), entry.Text("was")});
    return;
  }
  if (entry.json().size() < 2) entry.Fail("it needs 'case', and 'removed', 'changed' or 'slower'");
  policy.rules.push_back({.cases = entry.Cases(),
                          .removed = entry.Flag("removed").value_or(false),
                          .changed = entry.Flag("changed").value_or(false),
                          .slower = entry.Share("slower")});
}

}  // namespace

Policy ParseConfig(const ConfigText& config, const std::optional<ConfigText>& base_config) {
  const Json json = ParseJson(config.text, config.source);
  const Section top(json, config.source, {"schema", "threshold", "rules", "accept"});
  if (top.Has("schema") && json["schema"] != kConfigSchema) {
    top.Fail(fmt::format("it has schema {}, and this clgate reads {}", JsonLine(json["schema"]),
                         kConfigSchema));
  }
  Policy policy{.threshold = top.Share("threshold").value_or(kDefaultThreshold)};
  for (const Section& rule : top.List("rules", {"case", "threshold", "ignore"})) {
    policy.rules.push_back({rule.Cases(), rule.Share("threshold"), rule.Flag("ignore")});
  }
  const nlohmann::json expired = AcceptedInBase(base_config);
  for (const Section& entry :
       top.List("accept", {"case", "removed", "changed", "slower", "family", "was"})) {
    const auto unordered = nlohmann::json::parse(entry.json().dump());
    if (std::ranges::count(expired, unordered) == 0) AddAcceptance(entry, policy);
  }
  return policy;
}

}  // namespace clgate
