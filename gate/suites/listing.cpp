#include "gate/suites/listing.hpp"

#include <nlohmann/json.hpp>

#include "gate/suites/worker_process.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// As a clgate suite would list the cases that another program has printed.
Json PlainDocument(const Suite& suite, const std::string& output) {
  Selection selection;
  constexpr std::string_view kFilterFlag = "--benchmark_filter=";
  for (const std::string& word : suite.arguments) {
    if (word.starts_with(kFilterFlag)) selection.filter = Filter(word.substr(kFilterFlag.size()));
  }
  Json rows = Json::array();
  for (const std::string_view line : Split(output, '\n')) {
    if (!Trim(line).empty()) rows.push_back({{"name", line}, {"family_index", rows.size()}});
  }
  const Json context = {{"clgate_schema", kResultSchema},
                        {"cpu_model", HostCpuModel()},
                        {"selection", selection.ToJson()}};
  return {{"context", context}, {"benchmarks", rows}};
}

}  // namespace

Listing Listing::Of(const Suite& suite) {
  const auto start = std::chrono::steady_clock::now();
  WorkerProcess process(suite);
  const std::optional<worker::Greeting> greeting = process.AwaitGreeting();
  Listing listing{greeting.value_or(worker::Greeting())};
  listing.start_up_time = std::chrono::steady_clock::now() - start;
  listing.is_worker = greeting.has_value();
  if (!greeting) listing.document = std::make_shared<Json>(PlainDocument(suite, process.Output()));
  listing.cases = Results::FromJson(*listing.document, suite.program);
  return listing;
}

}  // namespace clgate
