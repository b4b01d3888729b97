#include "gate/suites/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "gate/results/result_json.hpp"
#include "gate/results/setup.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/pattern.hpp"
#include "protocol/exit_code.hpp"
#include "protocol/result_format.hpp"
#include "protocol/variables.hpp"
#include "store/upgrade.hpp"

namespace clgate {
namespace {

// Regular expressions overflow the stack well before a command line overflows.
constexpr size_t kLongestFilter = 16384;
constexpr Seconds kGlanceAtProgress{0.1};

// A filter for as many of the first names as fit, and those names.
std::pair<std::string, std::vector<std::string>> NextBatch(const std::vector<std::string>& names) {
  std::string choices;
  std::vector<std::string> batch;
  for (const std::string& name : names) {
    const std::string literal = Pattern::Literal(name);
    if (!batch.empty() && choices.size() + literal.size() > kLongestFilter) break;
    choices += (batch.empty() ? "" : "|") + literal;
    batch.push_back(name);
  }
  return {"^(" + choices + ")$", batch};
}

// Google Benchmark flushes its file after each case, so one that is cut off lacks only its end.
std::optional<std::string> Completed(const std::string& text) {
  if (text.find("\n}") != std::string::npos || Json::accept(text)) return std::nullopt;
  const size_t list = text.find("\"benchmarks\": [");
  if (list == std::string::npos) return std::nullopt;
  constexpr std::string_view kEndOfRow = "\n    }";
  const size_t row = text.rfind(kEndOfRow);
  const bool has_rows = row != std::string::npos && row > list;
  return text.substr(0, has_rows ? row + kEndOfRow.size() : text.find('[', list) + 1) + "]}";
}

// Whether the suite has died during the row's case or before it. Null for any other row.
Json StopOf(Json row) {
  if (!row.contains("error_message")) return {};
  Upgrade(StoredFile::kFailedRow, row);
  return row[kStopped];
}

std::set<std::string> NamesIn(const Json& rows) {
  std::set<std::string> names;
  for (const Json& row : rows) names.insert(RunNameOf(row));
  return names;
}

}  // namespace

Supervisor::Supervisor(const Suite& suite, Options options)
    : suite_(suite), options_(std::move(options)) {
  const char* chosen = std::getenv(worker::kCaseTimeoutVariable);
  if (options_.case_timeout && chosen != nullptr) {
    options_.case_timeout = ParseDuration(chosen, worker::kCaseTimeoutVariable);
  }
}

std::optional<Json> Supervisor::Run(std::vector<std::string> names, bool are_all) {
  Json rows = Json::array();
  for (bool takes_all = are_all; takes_all || !names.empty(); takes_all = false) {
    const auto [filter, batch] = takes_all ? std::pair{std::string(), names} : NextBatch(names);
    const std::optional<ProcessRun> run = Start(filter);
    if (!run) return std::nullopt;
    const bool has_earlier_results = !context_.is_null();
    Json more;
    try {
      more = RowsOf(*run, batch);
    } catch (const std::runtime_error& error) {
      if (!has_earlier_results) throw;
      for (const std::string& name : names)
        rows.push_back(Failure(name, error.what(), DetailOf(error)));
      break;
    }
    std::set<std::string> done = NamesIn(more);
    const auto is_done = [&](const std::string& name) { return done.contains(name); };
    if (run->has_finished() || std::ranges::none_of(batch, is_done)) {
      done.insert(batch.begin(), batch.end());
    }
    std::erase_if(names, is_done);
    for (Json& row : more) rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<Supervisor::ProcessRun> Supervisor::Start(const std::string& filter) const {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "results.json";
  std::vector<std::string> flags = {"--benchmark_out=" + file.string(),
                                    "--benchmark_out_format=json"};
  if (!filter.empty()) flags.push_back("--benchmark_filter=" + filter);
  Child child(suite_.With(options_.default_flags, flags), options_.role,
              Child::Reach::kDescendants);
  std::string fate;
  std::error_code absent;
  uintmax_t size = std::filesystem::file_size(file, absent);
  auto grew = std::chrono::steady_clock::now();
  while (!child.WaitFor(kGlanceAtProgress)) {
    child.Processes();  // so that a detached one dies with clgate
    const auto now = std::chrono::steady_clock::now();
    if (options_.time_left && now - start_ > *options_.time_left) return std::nullopt;
    if (std::exchange(size, std::filesystem::file_size(file, absent)) != size) grew = now;
    if (!options_.case_timeout || now - grew < *options_.case_timeout) continue;
    fate = fmt::format("timed out after {} ({})", FormatDuration(*options_.case_timeout),
                       worker::kCaseTimeoutVariable);
    break;
  }
  const Ending ending = fate.empty() ? child.Wait() : child.KillAndWait();
  const std::string results = std::filesystem::exists(file) ? ReadText(file) : "";
  const std::optional<std::string> completed = Completed(results);
  return {{ending, fate.empty() ? ending.Text() : fate, child.errors().Tail(),
           completed.value_or(results), completed.has_value()}};
}

// Cases that the process did not reach get no row.
Json Supervisor::RowsOf(const ProcessRun& run, const std::vector<std::string>& names) {
  const Ending& ending = run.ending;
  // With a cut-off file, the code is that of a driver which called exit.
  if (ending.exit_code == static_cast<int>(ExitCode::kUsage) && !run.was_cut_off) {
    suite_.Fail(ending, run.log);
  }
  Json document;
  try {
    document = ParseResultJson(run.results, suite_.program.string() + "'s results");
  } catch (const UsageError& error) {
    if (ending.exit_code != 0) suite_.Fail(ending, run.log);
    const std::string fate = ending.succeeded() ? "" : "; the suite " + run.fate;
    throw Error(error.what() + fate, run.log);
  }
  if (context_.is_null()) context_ = document["context"];
  RequireSameSetup(Setup::FromContext(context_), Setup::FromContext(document["context"]));
  const std::string during = "the suite " + run.fate + " during this case";
  Json rows = Json::array();
  for (Json& row : document["benchmarks"]) {
    const Json stop = StopOf(row);
    if (stop == kDuringCase) {
      row.erase(kStopped);
      row["error_message"] = during;
      logs_[RunNameOf(row)] = run.log;
    }
    if (stop != kBeforeCase) rows.push_back(std::move(row));
  }
  const std::set<std::string> done = NamesIn(rows);
  const auto next =
      std::ranges::find_if(names, [&](const std::string& name) { return !done.contains(name); });
  if (run.was_cut_off && next != names.end()) rows.push_back(Failure(*next, during, run.log));
  const auto has_failed = [](const Json& row) { return row.contains("error_message"); };
  if (run.has_finished() || std::ranges::any_of(rows, has_failed)) return rows;
  // A clgate suite exits so when it could run no case, and its rows say why.
  const auto is_skipped = [](const Json& row) { return row.contains("skip_message"); };
  if (ending.signal == 0 && !rows.empty() && std::ranges::all_of(rows, is_skipped)) return rows;
  rows.push_back(Failure(kAfterTheLastCase, "the suite " + run.fate, run.log));
  return rows;
}

Json Supervisor::Failure(const std::string& name, const std::string& message,
                         const PrivateText& log) {
  logs_[name] = log;
  return FailedRow(name, message);
}

}  // namespace clgate
