#include "gate/results/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "gate/results/result_json.hpp"
#include "gate/results/rows.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/quantile.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

bool IsSelectedBy(const Selection& now, const CaseResult& wanted,
                  const std::vector<Selection>& earlier) {
  if (!now.Admits(wanted.name)) return false;
  for (const auto& [axis, values] : now.axes) {
    const std::optional<std::string> value = AxisValueOf(wanted.name, axis);
    if (value && std::ranges::count(values, *value) == 0) return false;
  }
  if (earlier.empty() || std::ranges::count(wanted.presets, now.preset) > 0) return true;
  // Otherwise the case came from --axis, and only the same --axis asks for it again.
  return std::ranges::any_of(earlier, [&](const Selection& then) {
    return then.preset == now.preset && std::ranges::all_of(then.axes, [&](const auto& axis) {
             return now.axes.contains(axis.first) || !AxisValueOf(wanted.name, axis.first);
           });
  });
}

void RequireOneSetup(const Setup& first, const Setup& next, const std::string& source) {
  const std::string difference = SetupChange(first, next);
  if (difference.empty()) return;
  throw UsageError(fmt::format("{} does not go with the files before it: {}", source, difference));
}

void AddProcess(CaseResult& known, CaseResult result) {
  const bool both_ran = known.is_measured() && result.is_measured();
  if (both_ran && known.fingerprint != result.fingerprint) {
    result.outcome = Outcome::kFailed;
    result.message = "its processes did different work";
  }
  if (result.outcome > known.outcome) {
    known.outcome = result.outcome;
    known.message = result.message;
  }
  known.checked = known.checked && result.checked;
  if (known.warning.empty()) known.warning = result.warning;
  for (auto& [metric, processes] : result.metrics) {
    std::ranges::move(processes, std::back_inserter(known.metrics[metric]));
  }
}

}  // namespace

std::optional<double> ProcessFigures::Typical() const {
  if (repetitions.empty()) return median ? median : mean;
  if (repetitions.size() == 1) return repetitions.front();
  const auto unordered = std::ranges::find_if(repetitions, [](double x) { return std::isnan(x); });
  return unordered != repetitions.end() ? *unordered : Median(repetitions);
}

std::vector<double> CaseResult::Typicals(const std::string& metric) const {
  std::vector<double> typicals;
  if (const auto found = metrics.find(metric); found != metrics.end()) {
    for (const ProcessFigures& figures : found->second) {
      if (const auto typical = figures.Typical()) typicals.push_back(*typical);
    }
  }
  return typicals;
}

std::optional<double> CaseResult::Figure(const std::string& metric) const {
  const std::optional<double> figure = ProcessFigures{.repetitions = Typicals(metric)}.Typical();
  return figure && std::isfinite(*figure) ? figure : std::nullopt;
}

Observation CaseResult::Summary() const {
  Observation summary{*this};
  for (const auto& [metric, processes] : metrics) {
    if (!Typicals(metric).empty()) summary.figures[metric] = Figure(metric).value_or(NAN);
  }
  return summary;
}

Results Results::Read(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  Results results;
  for (const std::filesystem::path& file : is_folder ? JsonFilesIn(path) : std::vector{path})
    results.AddFile(ReadResultJson(file), file);
  results.NameCases();
  if (!is_folder) return results;
  // A folder stands for all the shards, so the cases of a lost one are missing.
  for (Selection& selection : results.selections_) selection.shard = {};
  return results;
}

Results Results::FromJson(const Json& document, const std::string& source) {
  Results results;
  results.AddFile(document, source);
  results.NameCases();
  return results;
}

void Results::AddFile(const Json& document, const std::string& source) {
  const Json& context = document.at("context");
  Setup setup;
  try {
    setup = Setup::FromContext(context);
    if (context.contains("clgate_schema") && context.contains("selection")) {
      selections_.push_back(Selection::FromJson(context["selection"]));
    }
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: context: {}", source, JsonFault(error)));
  }
  RequireOneSetup(setup_, setup, source);
  if (cases_.empty()) setup_ = setup;
  for (CaseResult& result : CasesByProcess(document.at("benchmarks"), source))
    AddCase(std::move(result));
}

void Results::AddCase(CaseResult result) {
  const auto [place, is_new] =
      places_by_run_.try_emplace({FullIdentity(result.run_name), result.ordinal}, cases_.size());
  if (is_new) return cases_.push_back(std::move(result));
  AddProcess(cases_[place->second], std::move(result));
}

void Results::NameCases() {
  std::map<std::string, size_t> spellings;
  for (const CaseResult& result : cases_)
    spellings[CaseIdentity(result.run_name)] += result.ordinal == 1 ? 1 : 0;
  for (CaseResult& result : cases_) {
    const bool needs_suffixes = spellings[CaseIdentity(result.run_name)] > 1;
    result.name = needs_suffixes ? result.run_name : PlainName(result.run_name);
    if (result.ordinal > 1) result.name += fmt::format(" #{}", result.ordinal);
    places_by_name_.emplace(FullIdentity(result.name), &result - cases_.data());
  }
}

const CaseResult* Results::Find(std::string_view name) const {
  const auto found = places_by_name_.find(FullIdentity(name));
  return found == places_by_name_.end() ? nullptr : &cases_[found->second];
}

const CaseResult* Results::FindRun(std::string_view run_name, size_t ordinal) const {
  const auto found = places_by_run_.find({FullIdentity(run_name), ordinal});
  return found == places_by_run_.end() ? nullptr : &cases_[found->second];
}

const CaseResult* Results::CounterpartOf(const CaseResult& other) const {
  const CaseResult* same_run = FindRun(other.run_name, other.ordinal);
  return same_run != nullptr ? same_run : Find(other.name);
}

void Results::SetFacts(const CaseResult& known, const CaseFacts& facts) {
  static_cast<CaseFacts&>(cases_.at(static_cast<size_t>(&known - cases_.data()))) = facts;
}

std::string Results::Fault() const {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(cases_, outcome, &CaseResult::outcome);
  };
  if (count(Outcome::kFailed) > 0) {
    return fmt::format("{} of {} cases failed", count(Outcome::kFailed), cases_.size());
  }
  return count(Outcome::kMeasured) == 0 ? "nothing was measured" : "";
}

bool Results::Selects(const CaseResult& wanted, const Results& earlier) const {
  return selections_.empty() || std::ranges::any_of(selections_, [&](const Selection& selection) {
           return IsSelectedBy(selection, wanted, earlier.selections_);
         });
}

Results Results::Renamed(
    const std::function<std::optional<std::string>(const std::string&)>& rename) const {
  Results renamed;
  renamed.setup_ = setup_;
  for (CaseResult result : cases_) {
    const std::optional<std::string> name = rename(result.name);
    if (!name) continue;
    result.run_name = *name;
    result.ordinal = 1;
    renamed.AddCase(std::move(result));
  }
  renamed.NameCases();
  return renamed;
}

}  // namespace clgate
