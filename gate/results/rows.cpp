#include "gate/results/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "io/error.hpp"
#include "io/limits.hpp"
#include "protocol/case_name.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

constexpr std::array<std::string_view, 6> kBookkeeping = {
    "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads",
    "process_index"};

struct RowName {
  std::string run;
  std::string aggregate;  // empty for a repetition
};

// One registered benchmark in one process.
struct Instance {
  size_t place = 0;  // among the cases
  std::pair<double, double> indices;
  std::string label;
  bool has_aggregates = false;
};

// A number under the key is a counter, and no text.
std::string TextIn(const Json& row, const char* key, const std::string& fallback = "") {
  return row.contains(key) && row[key].is_string() ? row[key].get<std::string>() : fallback;
}

double NumberIn(const Json& row, const char* key, double fallback) {
  if (row.contains(key) && !row[key].is_number())
    throw UsageError(std::string(key) + " is not a number");
  return row.value(key, fallback);
}

double NanosecondsPerUnit(const Json& row) {
  const std::string unit = row.value("time_unit", "ns");
  for (const auto& [name, factor] : {std::pair{"ns", 1.0}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}) {
    if (unit == name) return factor;
  }
  throw UsageError(fmt::format("time_unit is '{}', not ns, us, ms or s", unit));
}

void AddFigures(const Json& row, const std::string& aggregate, CaseResult& result) {
  const double unit = NanosecondsPerUnit(row);
  for (const auto& [key, json] : row.items()) {
    const bool is_time = key == "real_time" || key == "cpu_time";
    const bool is_figure = json.is_number() || json.is_null();
    if (is_time && !is_figure) throw UsageError(key + " is not a number");
    if (!is_figure || std::ranges::count(kBookkeeping, key) > 0) continue;
    const double value = json.is_null() ? NAN : json.get<double>() * (is_time ? unit : 1);
    ProcessFigures& figures = result.metrics.try_emplace(key, 1).first->second.front();
    if (aggregate.empty()) figures.repetitions.push_back(value);
    if (aggregate == "mean") figures.mean = value;
    if (aggregate == "median") figures.median = value;
    if (aggregate == "stddev") {
      figures.stddev = value;
      figures.aggregated_repetitions =
          static_cast<size_t>(std::clamp(NumberIn(row, "repetitions", 0), 0.0, 1e9));
    }
  }
}

CaseFacts FactsIn(const Json& row) {
  if (!row.contains("error_message")) return CaseFacts::FromRow(row);
  Json failed = row;
  Upgrade(StoredFile::kFailedRow, failed);
  return CaseFacts::FromRow(failed);
}

class RowGrouper {
 public:
  explicit RowGrouper(const Json& rows) {
    for (const Json& row : rows) {
      const std::string name = TextIn(row, "name");
      if (name.ends_with("_stddev")) repeated_.insert(name.substr(0, name.rfind('_')));
    }
  }

  void Add(const Json& row) {
    const bool is_complexity_fit = row.contains("big_o") || row.contains("rms");
    if (is_complexity_fit && !row.contains("real_time")) return;
    const RowName name = NameOf(row);
    const bool is_usable = name.aggregate.empty() || name.aggregate == "mean" ||
                           name.aggregate == "median" || name.aggregate == "stddev";
    if (!is_usable) return;
    CaseResult& result = cases_[PlaceOf(row, name)];
    CaseFacts facts = FactsIn(row);
    if (facts.is_measured()) AddFigures(row, name.aggregate, result);
    if (facts.outcome >= result.outcome) static_cast<CaseFacts&>(result) = std::move(facts);
    if (row.contains("presets") && row["presets"].is_array()) row["presets"].get_to(result.presets);
  }

  std::vector<CaseResult> Take() { return std::move(cases_); }

 private:
  // Before 2019 only a suffix marked an aggregate, and a benchmark may be called "running_mean".
  RowName NameOf(const Json& row) const {
    if (!row.contains("name")) throw UsageError("it has no name");
    if (!row["name"].is_string()) throw UsageError("name is not text");
    const std::string name = row["name"];
    const std::string stem = name.substr(0, name.rfind('_'));
    if (const std::string aggregate = TextIn(row, "aggregate_name"); !aggregate.empty())
      return {TextIn(row, "run_name", stem), aggregate};
    if (TextIn(row, "run_type") != "iteration" && stem != name && repeated_.contains(stem)) {
      const std::string suffix = name.substr(stem.size() + 1);
      for (const char* aggregate : {"mean", "median", "stddev", "cv"}) {
        if (suffix == aggregate) return {stem, suffix};
      }
    }
    return {name, ""};
  }

  size_t PlaceOf(const Json& row, const RowName& name) {
    const Instance next{
        cases_.size(),
        {NumberIn(row, "family_index", -1), NumberIn(row, "per_family_instance_index", 0)},
        TextIn(row, "label"),
        !name.aggregate.empty()};
    std::vector<Instance>& namesakes =
        instances_[{NumberIn(row, "process_index", 0), FullIdentity(name.run)}];
    auto known = namesakes.end();
    if (next.indices.first >= 0) {
      known = std::ranges::find(namesakes, next.indices, &Instance::indices);
    } else if (!namesakes.empty() && Continues(namesakes.back(), next, row, name)) {
      --known;
    }
    if (known != namesakes.end()) {
      known->has_aggregates |= next.has_aggregates;
      return known->place;
    }
    if (namesakes.size() >= kMostNamesakes) {
      throw UsageError(
          fmt::format("it is over the limit of {} cases with one name", kMostNamesakes));
    }
    namesakes.push_back(next);
    cases_.push_back({{}, name.run, namesakes.size()});
    return next.place;
  }

  // Without indices, the signs of a new benchmark are all that there is to go by.
  bool Continues(const Instance& last, const Instance& next, const Json& row,
                 const RowName& name) const {
    const bool is_apart = !row.contains("run_type") && last.place + 1 != cases_.size();
    const bool starts_anew =
        last.has_aggregates || NumberIn(row, "repetition_index", 1) == 0 ||
        ((is_apart || last.label != next.label) && !repeated_.contains(name.run));
    return !name.aggregate.empty() || !starts_anew;
  }

  std::set<std::string> repeated_;  // the names that have a "_stddev" row
  std::map<std::pair<double, std::string>, std::vector<Instance>>
      instances_;  // by process and name
  std::vector<CaseResult> cases_;
};

}  // namespace

std::vector<CaseResult> CasesByProcess(const Json& rows, const std::string& source) {
  RowGrouper grouper(rows);
  for (size_t index = 0; index < rows.size(); ++index) {
    try {
      grouper.Add(rows[index]);
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}: benchmarks[{}]: {}", source, index, JsonFault(error)));
    }
  }
  return grouper.Take();
}

}  // namespace clgate
