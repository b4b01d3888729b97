#include "gate/plan/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "io/json_node.hpp"
#include "io/quantity.hpp"
#include "protocol/hash.hpp"
#include "protocol/struct_type.hpp"

namespace clgate {
namespace {

constexpr int kConfigSchema = 1;

// Gives the node's place to a mistake that `parse` finds in its text.
template <typename Parse>
auto Parsed(const Node& node, Parse parse) {
  const std::string& text = node.Text();
  try {
    return parse(text);
  } catch (const UsageError& error) {
    node.Fail(error.what());
  }
}

Pattern PatternIn(const Node& node) {
  return Parsed(node, [](const std::string& text) { return Pattern(text); });
}

std::optional<double> PercentageIn(const Node& owner, const char* key) {
  const std::optional<Node> node = owner.Find(key);
  if (!node) return std::nullopt;
  if (!node->json().is_string()) node->Fail("it must be a percentage in quotes: \"5%\"");
  return Parsed(*node, [](const std::string& text) { return ParsePercentage(text, "its value"); });
}

std::optional<bool> FlagIn(const Node& owner, const char* key) {
  const std::optional<Node> node = owner.Find(key);
  return node ? std::optional(node->Flag()) : std::nullopt;
}

std::optional<double> ToleranceIn(const Node& owner) {
  const std::optional<Node> node = owner.Find("tolerance");
  if (!node) return std::nullopt;
  if (!node->json().is_number() || node->json() <= 0 || node->json() >= 1)
    node->Fail("it must be a number between 0 and 1, such as 1e-3");
  return node->json().get<double>();
}

std::map<std::string, std::string> TypesIn(const Node& owner) {
  std::map<std::string, std::string> types;
  for (const auto& [buffer, type] : owner.MembersOf("types")) {
    types[buffer] =
        (type.json().is_object() ? StructType(type, &Node::Text) : RequireType(type, type.Text()))
            .Name();
  }
  return types;
}

// Unordered, so that moving a key does not revive an entry. The base's config is not checked: a
// change must be able to repair it.
size_t CountInBase(const Json& base, const char* list, const Node& entry) {
  if (!base.contains(list)) return 0;
  const Node base_list(base[list], "");
  return static_cast<size_t>(std::ranges::count_if(base_list.Items(), [&](const Node& old_entry) {
    return nlohmann::json(old_entry.json()) == nlohmann::json(entry.json());
  }));
}

void AddAcceptance(const Node& entry, Policy& policy) {
  if (entry.Find("family")) {
    if (entry.json().size() > 2) entry.Fail("a family's rename takes 'family' and 'was' alone");
    policy.renames.push_back({entry["family"].Text(), entry["was"].Text()});
    return;
  }
  if (entry.Find("was"))
    policy.case_renames.push_back({PatternIn(entry["case"]), PatternIn(entry["was"])});
  if (entry.json().size() < 2)
    entry.Fail(
        "it needs 'case', and 'removed', 'changed', 'loosened', 'slower', 'tolerance', 'types' or "
        "'was'");
  policy.rules.push_back({.cases = PatternIn(entry["case"]),
                          .removed = FlagIn(entry, "removed").value_or(false),
                          .changed = FlagIn(entry, "changed").value_or(false),
                          .loosened = FlagIn(entry, "loosened").value_or(false),
                          .slower = PercentageIn(entry, "slower"),
                          .tolerance = ToleranceIn(entry),
                          .types = TypesIn(entry)});
}

}  // namespace

Policy ParseConfig(const ConfigText& config, const std::optional<ConfigText>& base_config) {
  const Json json = ParseJsonWithUniqueKeys(config.text, config.source);
  const Json base = base_config ? ParseJson(base_config->text, base_config->source) : Json();
  const Node top(json, config.source);
  // A misspelt key would silently switch a rule off, so an unknown one is an error.
  top.AllowKeys({"schema", "threshold", "rules", "accept", "figures"});
  if (json.contains("schema") && json["schema"] != kConfigSchema) {
    top.Fail(fmt::format("it has schema {}, and this clgate reads {}", JsonLine(json["schema"]),
                         kConfigSchema));
  }
  Policy policy{.threshold = PercentageIn(top, "threshold").value_or(kDefaultThreshold)};
  policy.config_hash = HashText(JsonLine(json));
  std::vector<std::string> new_rules;
  if (base_config && json.contains("threshold") &&
      !(base.contains("threshold") && base["threshold"] == json["threshold"]))
    new_rules.push_back(R"("threshold": )" + JsonLine(json["threshold"]));
  for (const Node& rule : top.ItemsOf("rules")) {
    if (CountInBase(base, "rules", rule) == 0) new_rules.push_back(JsonLine(rule.json()));
    rule.AllowKeys({"case", "threshold", "ignore", "tolerance", "types"});
    policy.rules.push_back({.cases = PatternIn(rule["case"]),
                            .threshold = PercentageIn(rule, "threshold"),
                            .ignore = FlagIn(rule, "ignore"),
                            .tolerance = ToleranceIn(rule),
                            .types = TypesIn(rule)});
  }
  // Each of the base's entries makes one expire, so that the same change can be accepted again.
  std::map<nlohmann::json, size_t> seen;
  for (const Node& entry : top.ItemsOf("accept")) {
    entry.AllowKeys({"case", "removed", "changed", "loosened", "slower", "tolerance", "types",
                     "family", "was"});
    if (++seen[entry.json()] > CountInBase(base, "accept", entry)) AddAcceptance(entry, policy);
  }
  for (const auto& [name, node] : top.MembersOf("figures")) {
    policy.figures.push_back(
        Parsed(node, [&key = name](const std::string& text) { return PrintedFigure(key, text); }));
    if (base_config && !(base.contains("figures") && base["figures"].contains(name)))
      policy.rules.push_back(
          {.cases = Pattern(Pattern::Literal(policy.figures.back().CaseName())), .is_new = true});
  }
  // A figure that a change takes out of the config would leave the verdict without a word.
  if (base.contains("figures") && base["figures"].is_object()) {
    for (const auto& figure : base["figures"].items()) {
      if (!json.contains("figures") || !json["figures"].contains(figure.key()))
        policy.notes.push_back(
            fmt::format("{} lacks the base's figure {}.", config.source, figure.key()));
    }
  }
  for (const std::string& rule : new_rules) {
    policy.notes.push_back(
        fmt::format("{} has a rule {}: {}", config.source,
                    base_config ? "that the base lacks" : "that the base may lack", rule));
  }
  return policy;
}

}  // namespace clgate
