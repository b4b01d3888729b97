#pragma once

#include <string>
#include <vector>

#include "gate/results/results.hpp"

namespace clgate {

// Groups a result file's rows into one entry for each case in each process: repetitions and
// aggregates go with their case, and benchmarks that only share a name stay apart. Throws a
// UsageError that starts with `source`.
std::vector<CaseResult> CasesByProcess(const Json& rows, const std::string& source);

}  // namespace clgate
