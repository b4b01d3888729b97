#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gate/commands/options.hpp"
#include "gate/git/repository.hpp"
#include "gate/history/date.hpp"
#include "gate/history/run.hpp"

// Adding runs to a history, for `history add`, `history record` and `check`.
namespace clgate {

void DeclareDate(CommandLine& line, const std::string& name, const std::string& help,
                 std::optional<Date>& date);

// Gives the run the place of a commit that git knows.
void PlaceAt(const Commit& commit, RunFacts& run);

struct FilingOptions {
  HistoryOptions history;
  PolicyOptions policy;
  std::optional<std::string> commit = {};
  std::optional<Date> date = {};

  void Declare(CommandLine& line);
};

// Each file, or folder of files, is one run. A bad one leaves the history as it was.
void FileRuns(const std::vector<std::string>& files, const FilingOptions& options);

struct HistoryMeasurement {
  std::filesystem::path folder;  // for its result files
  bool has_ceilings = false;

  void Declare(CommandLine& line);

  // Fails now where Record would fail after the measuring.
  void RequireWritable(const FilingOptions& filing) const;

  // Measures the suite and files the run. Returns why it is no sound one, or "": a run in which a
  // case failed is history too.
  std::string Record(const Suite& suite, const Filter& filter, const FilingOptions& filing) const;
};

}  // namespace clgate
