#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "gate/statistics/decision.hpp"
#include "io/json_text.hpp"

// Figures that may be absent, which JSON writes as null.
namespace clgate {

inline Json OrNull(const std::optional<double>& figure) { return figure ? Json(*figure) : Json(); }

inline Json OrNull(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

inline std::optional<double> FigureIn(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<double>());
}

inline std::optional<Interval> IntervalIn(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(Interval{json.at(0), json.at(1)});
}

}  // namespace clgate
