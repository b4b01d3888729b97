#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clgate {

// One figure of a run of github-action-benchmark.
struct ActionBench {
  std::string name;
  double value = 0;
  std::string unit;
};

// Gives each series of one suite a name of its own, where the file has several under one.
class SeriesNamer {
 public:
  // Call for all of the suite's runs first.
  void Note(const std::vector<ActionBench>& run);
  void Rename(std::vector<ActionBench>& run, std::set<std::string>& warnings) const;

 private:
  // By benchmark, its kinds of unit. The first keeps the name: a time, or else the earliest.
  std::map<std::string, std::vector<std::string>> units_;
};

}  // namespace clgate
