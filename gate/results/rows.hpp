#pragma once

#include <string>
#include <vector>

#include "gate/results/results.hpp"

namespace clgate {

// Groups the rows of any Google Benchmark version into cases, one entry for each case and process.
// Cases that share a name and are not repetitions are told apart by their order: "name #2".
std::vector<CaseResult> CasesByProcess(const Json& rows, const std::string& source);

}  // namespace clgate
