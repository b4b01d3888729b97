#include "gate/model/policy.hpp"

#include <cmath>

#include "protocol/case_name.hpp"

namespace clgate {

Limits CasePolicy::limits() const {
  const double floor = std::log1p(kFloorOfThreshold * threshold);
  if (!may_be_slower || *may_be_slower < kFloorOfThreshold * threshold)
    return {floor, std::log1p(threshold)};
  // What has been accepted must pass, so it becomes the floor.
  const double accepted = std::log1p(*may_be_slower);
  return {accepted, std::max(accepted + floor, std::log1p(threshold))};
}

CasePolicy CasePolicy::ForProgramTime(std::string_view name, double base_ns) const {
  // The scheduler alone moves a run's work by a millisecond, and its start by several.
  const double shortest_ns = name == kWorkTime ? 40e6 : name == kWallTime ? 200e6 : 0;
  CasePolicy policy = *this;
  if (base_ns > 0 && base_ns < shortest_ns) {
    const double wider = std::min(threshold, kDefaultThreshold) * shortest_ns / base_ns;
    policy.threshold = std::max(threshold, std::floor(100 * wider) / 100);
  }
  return policy;
}

CasePolicy Policy::For(const std::string& name) const {
  CasePolicy policy{.threshold = threshold, .tolerance = tolerance};
  const std::string first = FirstLaunchOf(name);
  for (const Rule& rule : rules) {
    if (!rule.cases.MatchesWhole(name) && (first == name || !rule.cases.MatchesWhole(first)))
      continue;
    policy.threshold = rule.threshold.value_or(policy.threshold);
    policy.is_ignored = rule.ignore.value_or(policy.is_ignored);
    policy.may_be_removed |= rule.removed;
    policy.may_be_changed |= rule.changed;
    policy.may_be_loosened |= rule.loosened;
    policy.is_new |= rule.is_new;
    policy.tolerance = rule.tolerance.value_or(policy.tolerance);
    for (const auto& [buffer, type] : rule.types) policy.types[buffer] = type;
    if (rule.slower) policy.may_be_slower = rule.slower;
  }
  return policy;
}

bool Policy::Selects(const std::string& name) const {
  return filter.Admits(name) || filter.Admits(FirstLaunchOf(name));
}

bool Policy::RestsOnReplays() const {
  return For(kWorkTime).is_ignored || (!Judges(kWorkTime) && Judges(kDeviceTime));
}

bool Policy::Names(const std::string& launch) const {
  return filter.Admits(launch) && !filter.Admits(FirstLaunchOf(launch));
}

std::string Policy::NewName(const std::string& base_name) const {
  for (const Rename& rename : renames) {
    if (FamilyOf(base_name) == rename.was)
      return rename.family + base_name.substr(rename.was.size());
  }
  return base_name;
}

}  // namespace clgate
