#include "gate/suites/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/suites/loaded_files.hpp"
#include "gate/suites/other_machine.hpp"
#include "gate/suites/worker.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

std::vector<std::string> LinesOf(const std::string& output) {
  std::vector<std::string> lines;
  for (const std::string_view line : Split(output, '\n')) {
    if (!Trim(line).empty()) lines.emplace_back(line);
  }
  return lines;
}

// What the program prints when it has no case to list is its banner. That may hold a date, so it
// is cut off by its length.
std::vector<std::string> PlainCaseNames(Suite suite, const std::string& output) {
  suite.arguments.emplace_back("--benchmark_filter=^$");
  const Side side{suite};
  Worker worker(side);
  worker.Greeting();
  const Child& unmatched = worker.child();
  std::vector<std::string> banner = LinesOf(unmatched.output().Whole());
  std::vector<std::string> lines = LinesOf(output);
  const auto is_no_match = [](const std::string& text) {
    return text.find("Failed to match any benchmarks") != std::string::npos;
  };
  if (lines.size() == banner.size() &&
      !is_no_match(unmatched.errors().Rest() + unmatched.output().Whole()))
    throw std::runtime_error(suite.NoBenchmarkText());
  std::erase_if(banner, is_no_match);
  std::erase_if(lines, is_no_match);
  for (; !banner.empty() && !lines.empty() && banner.back() == lines.back(); banner.pop_back())
    lines.pop_back();
  lines.erase(lines.begin(), lines.begin() + std::min(std::ssize(banner), std::ssize(lines)));
  return lines;
}

// As a clgate suite would list the cases that another program has printed.
Json PlainDocument(const Suite& suite, const std::string& output) {
  Selection selection;
  constexpr std::string_view kFilterFlag = "--benchmark_filter=";
  for (const std::string& word : suite.arguments) {
    if (word.starts_with(kFilterFlag)) selection.filter = Filter(word.substr(kFilterFlag.size()));
  }
  Json rows = Json::array();
  for (const std::string& name : PlainCaseNames(suite, output))
    rows.push_back({{"name", name}, {"family_index", rows.size()}});
  const Json context = {{"clgate_schema", kResultSchema},
                        {"cpu_model", HostCpuModel()},
                        {"selection", selection.ToJson()}};
  return {{"context", context}, {"benchmarks", rows}};
}

Listing ListingOf(const Suite& suite) {
  Side side{suite};
  side.suite.start.place = worker::Start::Place::kFirst;
  Worker worker(side);
  const std::optional<worker::Greeting> greeting = worker.Greeting();
  Listing listing{greeting.value_or(worker::Greeting())};
  listing.is_worker = greeting && greeting->protocol == worker::kVersion;
  if (greeting) listing.libraries = LibrariesOf(worker.process_id());
  if (!greeting)
    listing.document =
        std::make_shared<Json>(PlainDocument(suite, worker.child().output().Whole()));
  listing.cases = Results::FromJson(*listing.document, suite.program);
  return listing;
}

}  // namespace

Listing Listing::Of(const Suite& suite) {
  const auto [words, environment, folder, takes_input] = suite.With({}, {});
  std::string command = folder.string() + ' ' + ShellLine(words);
  for (const auto& [name, value] : environment) command += ' ' + ShellLine({name, value});
  std::shared_ptr<const Listing>& known = (*suite.listings)[command];
  if (known == nullptr)
    known =
        std::make_shared<Listing>(suite.machine ? suite.machine->List(suite) : ListingOf(suite));
  return *known;
}

void Listing::ShareFindings(Suite& suite) const {
  suite.start.place = worker::Start::Place::kLater;
  suite.start.found = found;
}

std::string Listing::FilterArgument(const Filter& filter) const {
  if (is_worker) return "--benchmark_filter=" + filter.text();
  std::vector<std::string> names;
  for (const CaseResult& listed : cases.cases()) {
    if (filter.Admits(listed.name)) names.push_back(Pattern::Literal(listed.run_name));
  }
  if (names.empty()) throw UsageError(fmt::format("no case matches '{}'", filter.text()));
  return fmt::format("--benchmark_filter=^({})$", fmt::join(names, "|"));
}

}  // namespace clgate
