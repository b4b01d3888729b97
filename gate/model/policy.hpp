#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/model/metric.hpp"
#include "gate/model/printed_figure.hpp"
#include "gate/statistics/decision.hpp"
#include "io/pattern.hpp"
#include "protocol/selection.hpp"

namespace clgate {

inline constexpr double kDefaultThreshold = 0.05;
// A slowdown of less than this part of the threshold must pass.
inline constexpr double kFloorOfThreshold = 0.2;

// What the user asks of one case.
struct CasePolicy {
  double threshold = kDefaultThreshold;
  bool is_ignored = false;
  bool may_be_removed = false;
  bool may_be_changed = false;
  bool may_be_loosened = false;
  bool is_new = false;  // a figure that the base's config lacks, so the base need not print it
  std::optional<double> may_be_slower = {};
  double tolerance = 0;  // of a recorded program's floats, relative; 0 for the default
  std::map<std::string, std::string> types = {};  // of a recorded kernel's buffers, by their names

  Limits limits() const;

  // For a whole program's time that is too short to be told within the threshold: this policy, with
  // the threshold of the shortest time that can be.
  CasePolicy ForProgramTime(std::string_view name, double base_ns) const;
};

// What the user asks of a suite, by flags and clgate.json.
struct Policy {
  // An entry of "rules" or "accept". A later one outranks an earlier one.
  struct Rule {
    Pattern cases;
    std::optional<double> threshold = {};
    std::optional<bool> ignore = {};
    bool removed = false;
    bool changed = false;
    bool loosened = false;
    bool is_new = false;
    std::optional<double> slower = {};
    std::optional<double> tolerance = {};
    std::map<std::string, std::string> types = {};
  };
  struct Rename {
    std::string family;
    std::string was;
  };
  struct CaseRename {
    Pattern now;
    Pattern was;
  };

  double threshold = kDefaultThreshold;
  std::optional<double> least_coverage = {};  // of a recorded program's time, where it is given
  double tolerance = 0;              // of its floating-point outputs, relative; 0 for the default
  std::vector<Metric> metrics = {};  // none means median_ns where present, else real_time
  std::vector<PrintedFigure> figures = {};
  Filter filter = {};
  std::vector<Rule> rules = {};
  std::vector<Rename> renames = {};
  std::vector<CaseRename> case_renames = {};
  std::string config_hash = {};         // none without a config
  std::vector<std::string> notes = {};  // on what the config asks that the base's does not

  // What is said of a recorded kernel goes for its later launches too, here and in the filter.
  CasePolicy For(const std::string& name) const;
  bool Selects(const std::string& name) const;

  bool Judges(const std::string& name) const {
    return filter.Admits(name) && !For(name).is_ignored;
  }

  // Whether the sum of a recorded program's replays must stand for its time.
  bool RestsOnReplays() const;

  // Whether the filter asks for this later launch of a kernel, and not for its first.
  bool Names(const std::string& launch) const;

  // What a case of the base is called now.
  std::string NewName(const std::string& base_name) const;
};

}  // namespace clgate
