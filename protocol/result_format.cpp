#include "protocol/result_format.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/text.hpp"

namespace clgate {
namespace {

std::string OnePerLine(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "\n    " : ",\n    ") + line;
  return text + "\n  ";
}

}  // namespace

std::string ResultText(const Json& context, const Json& rows) {
  std::vector<std::string> row_lines;
  for (const Json& row : rows) row_lines.push_back(JsonLine(row));
  return ResultTextOfLines(context, row_lines);
}

std::string ResultTextOfLines(const Json& context, const std::vector<std::string>& row_lines) {
  std::vector<std::string> context_lines;
  for (const auto& entry : context.items()) {
    context_lines.push_back(JsonLine(entry.key()) + ": " + JsonLine(entry.value()));
  }
  return "{\n  \"context\": {" + OnePerLine(context_lines) + "},\n  \"benchmarks\": [" +
         OnePerLine(row_lines) + "]\n}\n";
}

// compare.py stops at a row that has no times, so they are present and 0, as in Google Benchmark.
Json UntimedRow(const std::string& run_name, const CaseFacts& facts) {
  Json row = {{"name", run_name}, {"run_name", run_name}, {"run_type", "iteration"},
              {"iterations", 0},  {"real_time", 0},       {"cpu_time", 0},
              {"time_unit", "ns"}};
  facts.WriteTo(row);
  return row;
}

Json FailedRow(const std::string& run_name, const std::string& message) {
  return UntimedRow(run_name, {Outcome::kFailed, message});
}

std::string RunNameOf(const Json& row) { return row.value("run_name", row.value("name", "")); }

std::string HostCpuModel() {
  std::ifstream cpu_info("/proc/cpuinfo");
  for (std::string line; std::getline(cpu_info, line);) {
    // Arm kernels give a part number in place of a name.
    if (line.starts_with("model name") || line.starts_with("CPU part")) {
      return std::string(Trim(std::string_view{line}.substr(line.find(':') + 1)));
    }
  }
  return "unknown CPU";
}

bool HasWordsOfWorkload(std::string text) {
  std::erase(text, '\0');
  return text.find(R"("kernel")") != std::string::npos ||
         text.find(R"("buffers")") != std::string::npos;
}

}  // namespace clgate
