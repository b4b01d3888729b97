#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "gate/suites/loaded_files.hpp"
#include "gate/suites/suite.hpp"
#include "protocol/selection.hpp"

namespace clgate {

// The key of a context whose figures were sampled for less than the suite's own default.
inline constexpr const char* kBriefSampling = "brief_sampling";

// Runs the suite in fresh processes, one after another, and joins their rows in one result file.
// A case that has failed is not run again. `filter` only saves time: one among the suite's
// own arguments outranks it. It first makes sure that `destination` has room for the results.
// Throws when the first process leaves none.
Json Measure(const Suite& suite, std::optional<int> wanted_processes, const Filter& filter = {},
             const std::filesystem::path& destination = {});

// The same, with the hashes of the libraries that the suite loaded in the context.
struct LoggedMeasurement {
  Json document;
  LoadedFiles loaded;
};
LoggedMeasurement MeasureAndLog(const Suite& suite, std::optional<int> wanted_processes,
                                const Filter& filter = {},
                                const std::filesystem::path& destination = {});

void WriteResults(const std::filesystem::path& file, const Json& document);

}  // namespace clgate
