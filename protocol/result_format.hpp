#pragma once

#include <string>
#include <vector>

#include "io/json_text.hpp"
#include "protocol/case_facts.hpp"

namespace clgate {

// The version of what clgate adds to Google Benchmark's JSON: `clgate_schema` in the context.
inline constexpr int kResultSchema = 1;

// The one JSON file in a recording that is no workload file.
inline constexpr const char* kRecordingIndex = "clgate-recording.json";

// Where a suite has died, the key that marks the row of the case that was running, and the rows of
// those that it had not reached.
inline constexpr const char* kStopped = "stopped";
inline constexpr const char* kDuringCase = "during";
inline constexpr const char* kBeforeCase = "before";

// About the least that a measured row takes in a file.
inline constexpr size_t kBytesPerRow = 200;

// A result file with one row to a line, so that version control shows which cases changed.
std::string ResultText(const Json& context, const Json& rows);
std::string ResultTextOfLines(const Json& context, const std::vector<std::string>& row_lines);

// The row of a case that has no time, in Google Benchmark's own terms.
Json UntimedRow(const std::string& run_name, const CaseFacts& facts);
Json FailedRow(const std::string& run_name, const std::string& message);

std::string RunNameOf(const Json& row);

// The `cpu_model` of a context measured here.
std::string HostCpuModel();

// Whether a JSON file in a folder counts as a workload file. It goes by the file's words, since one
// with a mistake, or in UTF-16, must be reported and not passed over.
bool HasWordsOfWorkload(std::string text);

}  // namespace clgate
