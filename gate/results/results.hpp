#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/results/setup.hpp"
#include "protocol/case_facts.hpp"
#include "protocol/selection.hpp"

namespace clgate {

// One metric of one case in one process. Times are in nanoseconds. What was not finite is NaN.
struct ProcessFigures {
  std::vector<double> repetitions;
  std::optional<double> mean = {}, median = {}, stddev = {};
  size_t aggregated_repetitions = 0;

  // The process's one figure.
  std::optional<double> Typical() const;
};

// One case, through all the processes that ran it.
struct CaseResult : CaseFacts {
  std::string run_name = {};  // as the suite's own filter sees it
  size_t ordinal = 1;         // among the benchmarks that have this very run name
  // Without the run name's suffixes, unless only those tell it from another case.
  std::string name = {};
  std::vector<std::string> presets = {};
  std::map<std::string, std::vector<ProcessFigures>> metrics = {};  // one entry to a process

  // One figure for each process.
  std::vector<double> Typicals(const std::string& metric) const;

  // The median of those, where they are all numbers.
  std::optional<double> Figure(const std::string& metric) const;

  // With the median of each metric.
  Observation Summary() const;
};

// One side of a comparison: the cases of one or more result files.
class Results {
 public:
  // A file, or a folder of files from separate processes or shards. Throws UsageError.
  static Results Read(const std::filesystem::path& path);

  static Results FromJson(const Json& document, const std::string& source);

  const Setup& setup() const { return setup_; }
  const std::vector<CaseResult>& cases() const { return cases_; }
  const std::vector<Selection>& selections() const { return selections_; }
  const CaseResult* Find(std::string_view name) const;

  const CaseResult* FindRun(std::string_view run_name, size_t ordinal = 1) const;

  // The same benchmark as one from other results. Its suffixes may have changed.
  const CaseResult* CounterpartOf(const CaseResult& other) const;

  // For a listed case, once it has been prepared.
  void SetFacts(const CaseResult& known, const CaseFacts& facts);

  // Why this is no sound measurement, or "".
  std::string Fault() const;

  // Whether this run was asked for a case that `earlier` has. Only such a case can be missing.
  bool Selects(const CaseResult& wanted, const Results& earlier) const;

  // Gives each case the name that `rename` returns, and drops it when that is none.
  Results Renamed(
      const std::function<std::optional<std::string>(const std::string&)>& rename) const;

 private:
  void AddFile(const Json& document, const std::string& source);
  void AddCase(CaseResult result);
  void NameCases();

  Setup setup_;
  std::vector<Selection> selections_;  // none for another program's file
  std::vector<CaseResult> cases_;
  std::map<std::pair<std::string, size_t>, size_t> places_by_run_;  // with the ordinal
  std::map<std::string, size_t> places_by_name_;
};

}  // namespace clgate
