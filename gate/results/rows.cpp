#include "gate/results/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "io/json_text.hpp"
#include "protocol/case_name.hpp"
#include "protocol/exit_code.hpp"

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
  size_t place = 0;
  std::string indices;
  std::string label;
  bool has_aggregates = false;
};

double NanosecondsPerUnit(const Json& row) {
  const std::string unit = row.value("time_unit", "ns");
  for (const auto& [name, factor] : {std::pair{"ns", 1.0}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}) {
    if (unit == name) return factor;
  }
  throw UsageError(fmt::format("time_unit is '{}', not ns, us, ms or s", unit));
}

class RowGrouper {
 public:
  explicit RowGrouper(const Json& rows) {
    for (const Json& row : rows) {
      if (!row.contains("name") || !row["name"].is_string()) continue;
      const auto& name = row["name"].get_ref<const std::string&>();
      if (name.ends_with("_stddev")) repeated_.insert(name.substr(0, name.rfind('_')));
    }
  }

  void Add(const Json& row) {
    if (row.contains("big_o") || (row.contains("rms") && !row.contains("real_time"))) return;
    const RowName name = NameOf(row);
    const bool is_usable = name.aggregate.empty() || name.aggregate == "mean" ||
                           name.aggregate == "median" || name.aggregate == "stddev";
    if (!is_usable) return;
    CaseResult& result = cases_[PlaceOf(row, name)];
    CaseFacts facts = CaseFacts::FromRow(row, result.name);
    if (facts.outcome >= result.outcome) static_cast<CaseFacts&>(result) = facts;
    if (facts.outcome == Outcome::kMeasured) AddFigures(row, name.aggregate, result);
  }

  std::vector<CaseResult> Take() { return std::move(cases_); }

 private:
  // Before 2019 only a suffix marked an aggregate, and a benchmark may be called "running_mean".
  RowName NameOf(const Json& row) const {
    const std::string name = row.at("name");
    const std::string stem = name.substr(0, name.rfind('_'));
    if (row.contains("aggregate_name")) return {row.value("run_name", stem), row["aggregate_name"]};
    if (row.value("run_type", "") != "iteration" && stem != name && repeated_.contains(stem)) {
      const std::string suffix = name.substr(stem.size() + 1);
      for (const char* aggregate : {"mean", "median", "stddev", "cv"}) {
        if (suffix == aggregate) return {stem, suffix};
      }
    }
    return {name, ""};
  }

  size_t PlaceOf(const Json& row, const RowName& name) {
    std::vector<Instance>& namesakes =
        instances_[fmt::format("{} {}", row.value("process_index", 0), CaseIdentity(name.run))];
    Instance next{cases_.size(), "", row.value("label", ""), false};
    auto known = namesakes.end();
    if (row.contains("family_index")) {
      next.indices = fmt::format("{} {}", row["family_index"].get<int64_t>(),
                                 row.value("per_family_instance_index", 0));
      known = std::ranges::find(namesakes, next.indices, &Instance::indices);
    } else if (!namesakes.empty()) {
      // Without indices, the signs of a new benchmark are all that there is to go by.
      const Instance& last = namesakes.back();
      const bool is_apart = !row.contains("run_type") && last.place + 1 != cases_.size();
      const bool starts_anew =
          last.has_aggregates || row.value("repetition_index", 1) == 0 ||
          ((is_apart || last.label != next.label) && !repeated_.contains(name.run));
      if (!name.aggregate.empty() || !starts_anew) known = namesakes.end() - 1;
    }
    if (known == namesakes.end()) {
      known = namesakes.insert(known, next);
      CaseResult& result = cases_.emplace_back();
      result.run_name = name.run;
      result.name = PlainName(name.run);
      if (namesakes.size() > 1) result.name += fmt::format(" #{}", namesakes.size());
    }
    known->has_aggregates |= !name.aggregate.empty();
    return known->place;
  }

  static void AddFigures(const Json& row, const std::string& aggregate, CaseResult& result) {
    const double unit = NanosecondsPerUnit(row);
    for (auto entry = row.begin(); entry != row.end(); ++entry) {
      const bool is_time = entry.key() == "real_time" || entry.key() == "cpu_time";
      const bool is_figure = entry->is_number() || entry->is_null();
      if (is_time && !is_figure) throw UsageError(entry.key() + " is not a number");
      if (!is_figure || std::ranges::count(kBookkeeping, entry.key()) > 0) continue;
      const double value = entry->is_null() ? std::numeric_limits<double>::quiet_NaN()
                                            : entry->get<double>() * (is_time ? unit : 1);
      std::vector<Figures>& processes = result.metrics[entry.key()];
      Figures& figures = processes.empty() ? processes.emplace_back() : processes.front();
      if (aggregate.empty()) figures.repetitions.push_back(value);
      if (aggregate == "mean") figures.mean = value;
      if (aggregate == "median") figures.median = value;
      if (aggregate == "stddev") {
        figures.stddev = value;
        figures.aggregated_repetitions =
            static_cast<size_t>(std::max(row.value("repetitions", 0), 0));
      }
    }
  }

  std::set<std::string> repeated_;  // the names that have a "_stddev" row
  std::unordered_map<std::string, std::vector<Instance>> instances_;
  std::vector<CaseResult> cases_;
};

}  // namespace

std::vector<CaseResult> CasesByProcess(const Json& rows, const std::string& source) {
  RowGrouper grouper(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    try {
      grouper.Add(rows[i]);
    } catch (const std::exception& error) {
      throw UsageError(fmt::format("{}: benchmarks[{}]: {}", source, i, JsonFault(error)));
    }
  }
  return grouper.Take();
}

}  // namespace clgate
