#pragma once

#include <string>
#include <vector>

#include "gate/history/changes.hpp"

// The forms of a history's lasting changes. `changes` has one entry to a machine.
namespace clgate {

std::string ChangeListText(const std::vector<Machine>& machines,
                           const std::vector<Changes>& changes);
std::string ChangeListJson(const std::vector<Machine>& machines,
                           const std::vector<Changes>& changes);

// How a step differs from its group, or "". It is not escaped.
std::string RemarkOn(const SeriesStep& step, const StepGroup& group, const Machine& machine);

// What besides the commits may explain a group, or "". It is not escaped.
std::string CauseOf(const StepGroup& group, const Machine& machine);

}  // namespace clgate
