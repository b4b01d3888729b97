#include "gate/tune/sizes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "protocol/case_name.hpp"

namespace clgate {
namespace {

using AxisNames = std::set<std::string>;

AxisNames DifferingAxes(const std::string& a, const std::string& b) {
  AxisNames axes;
  for (const auto& [axis, value] : SettingsOf(a)) {
    if (AxisValueOf(b, axis) != value) axes.insert(axis);
  }
  return axes;
}

// By family, the axes in which its sizes differ, and none of their configurations.
std::map<std::string, AxisNames> SizeAxesOf(const std::vector<Field>& fields) {
  std::map<std::string, AxisNames> between, within;
  std::map<std::string, std::string> first_names;
  for (const Field& field : fields) {
    const std::string& name = field.entrants.front().name;
    const std::string family(FamilyOf(name));
    const std::string& first = first_names.try_emplace(family, name).first->second;
    between[family].merge(DifferingAxes(name, first));
    for (const Entrant& entrant : field.entrants)
      within[family].merge(DifferingAxes(entrant.name, name));
  }
  for (const auto& [family, axes] : within) {
    for (const std::string& axis : axes) between[family].erase(axis);
  }
  return between;
}

std::string SharedName(const std::vector<Entrant>& entrants) {
  const std::string& first = entrants.front().name;
  AxisNames varied;
  for (const Entrant& entrant : entrants) varied.merge(DifferingAxes(first, entrant.name));
  std::string name(FamilyOf(first));
  for (const auto& [axis, value] : SettingsOf(first)) {
    if (!varied.contains(axis)) name.append("/").append(axis).append(":").append(value);
  }
  return name;
}

}  // namespace

std::vector<Field> GroupBySize(std::vector<Entrant> entrants) {
  const auto not_run = std::stable_partition(
      entrants.begin(), entrants.end(),
      [](const Entrant& entrant) { return !entrant.facts.fingerprint.empty(); });
  std::vector<Field> fields;
  std::map<std::string, size_t> places;
  const auto place_of = [&](const std::string& key) {
    const auto [place, is_new] = places.try_emplace(key, fields.size());
    if (is_new) fields.emplace_back();
    return place->second;
  };
  for (const Entrant& entrant : std::span(entrants.begin(), not_run)) {
    const size_t place = place_of(std::string(FamilyOf(entrant.name)) + ' ' +
                                  SizeKey(entrant.name, entrant.facts.fingerprint));
    fields[place].entrants.push_back(entrant);
  }

  std::map<std::string, AxisNames> size_axes = SizeAxesOf(fields);
  const auto key_by_name = [&](const std::string& name) {
    std::string key(FamilyOf(name));
    for (const std::string& axis : size_axes[key])
      key += '/' + AxisValueOf(name, axis).value_or("");
    return key;
  };
  for (size_t i = 0; i < fields.size(); ++i)
    places.emplace(key_by_name(fields[i].entrants.front().name), i);
  for (const Entrant& entrant : std::span(not_run, entrants.end())) {
    const size_t place = place_of(key_by_name(entrant.name));
    fields[place].entrants.push_back(entrant);
  }
  for (Field& field : fields) field.name = SharedName(field.entrants);
  return fields;
}

}  // namespace clgate
