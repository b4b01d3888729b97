#include "gate/tune/axis_effects.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <tuple>

#include "io/quantity.hpp"

namespace clgate {
namespace {

struct TimedConfiguration {
  std::string name;
  double change = 0;  // against the fastest
};

// Fastest first.
std::vector<TimedConfiguration> TimedConfigurationsOf(const TunedSize& size) {
  std::vector<TunedCase> cases = size.cases;
  std::erase_if(cases, [](const TunedCase& tuned) {
    return !tuned.is_racing() || tuned.time_ns.value_or(0) <= 0;
  });
  const auto time_of = [](const TunedCase& tuned) { return tuned.time_ns.value_or(0); };
  std::ranges::stable_sort(cases, {}, time_of);
  std::vector<TimedConfiguration> timed;
  timed.reserve(cases.size());
  for (const TunedCase& tuned : cases)
    timed.push_back({tuned.name, time_of(tuned) / time_of(cases.front()) - 1});
  return timed;
}

// Numbers go by their value. Other texts go by their length first, so 8x8 is before 16x16.
std::tuple<double, size_t, std::string> AscendingKey(const AxisValue& entry) {
  const bool is_negative = entry.value.starts_with('-');
  const double magnitude =
      ParseWithUnit(entry.value.substr(is_negative ? 1 : 0), "").value_or(INFINITY);
  return {is_negative ? -magnitude : magnitude, entry.value.size(), entry.value};
}

}  // namespace

const AxisValue& AxisEffect::Best() const {
  return *std::ranges::min_element(values, {}, &AxisValue::change);
}

const AxisValue& AxisEffect::Worst() const {
  return *std::ranges::max_element(values, {}, &AxisValue::change);
}

double AxisEffect::Effect() const { return (1 + Worst().change) / (1 + Best().change) - 1; }

std::vector<AxisEffect> AxisEffectsOf(const TunedSize& size) {
  std::map<std::string, std::map<std::string, double>> changes;  // by axis and value
  for (const TimedConfiguration& timed : TimedConfigurationsOf(size)) {
    for (const auto& [axis, value] : SettingsOf(timed.name))
      changes[axis].try_emplace(value, timed.change);
  }
  std::vector<AxisEffect> effects;
  for (const auto& [axis, values] : changes) {
    if (values.size() < 2) continue;
    AxisEffect& effect = effects.emplace_back(AxisEffect{axis, {}});
    for (const auto& [value, change] : values) effect.values.push_back({value, change});
    std::ranges::sort(effect.values, {}, AscendingKey);
  }
  std::ranges::stable_sort(effects, std::greater(), &AxisEffect::Effect);
  return effects;
}

std::optional<AxisMap> AxisMapOf(const TunedSize& size) {
  const std::vector<AxisEffect> effects = AxisEffectsOf(size);
  if (effects.size() < 2) return std::nullopt;
  AxisMap map{effects[0], effects[1]};
  std::map<std::pair<std::string, std::string>, std::optional<double>> cells;
  for (const TimedConfiguration& timed : TimedConfigurationsOf(size)) {
    const auto row = AxisValueOf(timed.name, map.rows.axis);
    const auto column = AxisValueOf(timed.name, map.columns.axis);
    if (row && column) cells.try_emplace({*row, *column}, timed.change);
  }
  for (const AxisValue& row : map.rows.values) {
    auto& changes = map.changes.emplace_back();
    for (const AxisValue& column : map.columns.values)
      changes.push_back(cells[{row.value, column.value}]);
  }
  return map;
}

std::vector<Setting> WinningSettings(const TunedSize& size) {
  const std::vector<std::string> best = size.Best();
  if (best.empty()) return {};
  std::vector<Setting> settings = SettingsOf(best.front());
  std::erase_if(settings, [&](const Setting& setting) {
    return std::ranges::all_of(size.cases, [&](const TunedCase& tuned) {
      return AxisValueOf(tuned.name, setting.axis) == setting.value;
    });
  });
  return settings;
}

}  // namespace clgate
