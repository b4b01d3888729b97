#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "gate/suites/suite.hpp"
#include "protocol/pattern.hpp"
#include "protocol/result_format.hpp"

namespace clgate {

// Runs the suite in fresh processes, one after another, and joins their rows in one result file.
// It stops after a process in which a case failed. `filter` only saves time: one among the suite's
// own arguments outranks it. Throws when a process leaves no results.
Json Measure(const Suite& suite, int processes, const Filter& filter = {});

// The results of one finished process. Where it died, the case that it was in says how.
Json ReadProcessResults(const Suite& suite, const std::filesystem::path& file, const Ending& ending,
                        const std::string& log);

void WriteResults(const std::filesystem::path& file, const Json& document);

}  // namespace clgate
