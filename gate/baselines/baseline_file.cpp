#include "gate/baselines/baseline_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/measure/measurement.hpp"
#include "gate/recording/record.hpp"
#include "gate/results/result_json.hpp"
#include "gate/results/results.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "protocol/variables.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

void RequireMixable(const Setup& old_setup, const Setup& new_setup) {
  std::vector<std::string> differences = SetupNotes(old_setup, new_setup);
  if (const std::string method = MethodDifference(old_setup, new_setup); !method.empty()) {
    differences.push_back("Of the method, " + method + ".");
  }
  if (differences.empty()) return;
  throw UsageError(fmt::format("cannot replace only some cases of the baseline. {} Save it whole",
                               differences.front()));
}

}  // namespace

std::filesystem::path BaselinePath(const std::filesystem::path& folder,
                                   const std::string& machine) {
  if (machine.empty() || machine.starts_with('.') || machine.find('/') != std::string::npos) {
    throw UsageError(fmt::format(
        "'{}' cannot name a machine: it becomes a file name, so no '/' and no leading '.'",
        machine));
  }
  return folder / (machine + ".json");
}

std::filesystem::path BaselinePath(const std::filesystem::path& folder, const Setup& setup) {
  std::filesystem::path own = BaselinePath(folder, setup.MachineKey());
  const bool may_have_other_name = setup.FormerMachineKey() != setup.MachineKey();
  if (!may_have_other_name || std::filesystem::exists(own) ||
      !std::filesystem::is_directory(folder))
    return own;
  for (const std::filesystem::path& file : JsonFilesIn(folder, /*may_be_none=*/true)) {
    Setup saved;
    try {
      saved = Setup::FromContext(ReadResultJson(file)["context"]);
    } catch (const UsageError&) {
      // A damaged baseline is this machine's only by its name.
      if (file == BaselinePath(folder, setup.FormerMachineKey())) throw;
      continue;
    }
    if (file == BaselinePath(folder, saved.FormerMachineKey()) &&
        saved.cpu_model == setup.cpu_model && !DevicesDiffer(saved, setup))
      return file;
  }
  return own;
}

std::string DigestOfInput() {
  const std::string input = InputReadSoFar();
  return input.empty() ? "" : DigestOf(input);
}

Json AsBaseline(Json results) {
  if (const std::string digest = DigestOfInput(); !digest.empty())
    results["context"][kInputDigest] = digest;
  for (const char* key : {"host_name", "executable", "workloads"}) results["context"].erase(key);
  return results;
}

Suite AsRecorded(Suite suite, const Json& baseline) {
  const Setup setup = Setup::FromContext(baseline.at("context"));
  suite.samples_briefly = baseline["context"].contains(kBriefSampling);
  if (!setup.has_spacer) suite.environment[worker::kNoSpacerVariable] = "1";
  if (suite.record) return suite;  // whose arguments are the program's
  // The device has chosen the baseline, and a position such as 1:0 may mean another one today.
  const std::vector<std::string> recorded = WithoutFlags(setup.arguments, {"--device"});
  // A script repeats them at every check.
  std::vector<std::string>& words = suite.arguments;
  if (std::search(words.begin(), words.end(), recorded.begin(), recorded.end()) == words.end()) {
    words.insert(words.begin(), recorded.begin(), recorded.end());
  }
  return suite;
}

void RequireSameArguments(const Suite& suite, const Json& baseline, const std::string& source) {
  Json context = baseline.at("context");
  const bool is_recorded = suite.replayed || suite.record;
  if (is_recorded && !context.contains("program_arguments"))
    throw UsageError(source + " is not of a recorded program. Give --baselines another folder");
  const std::string earlier = JsonLine(context.value("program_arguments", Json()));
  const bool tells_them = is_recorded && !context.contains(kProgramArgumentsDigest);
  // AsRecorded repeats a suite's own arguments, where the baseline still holds them.
  if (is_recorded) Redact(context);
  const char* key = is_recorded ? kProgramArgumentsDigest : kArgumentsDigest;
  const std::vector<std::string> own =
      is_recorded ? (suite.replayed ? suite.replayed->program : suite).arguments
                  : SuiteArguments::Of(suite.arguments, context.contains("clock")).own;
  if (!context.contains(key) || context[key] == DigestOf(ShellLine(own))) return;
  throw UsageError(
      source +
          " was saved with other arguments for the program. Give the same after --, or save it "
          "again",
      PrivateText(Printable(fmt::format(
          ". They {}are now {}", tells_them ? "were " + earlier + ", and " : "", JsonLine(own)))));
}

Replacement ReplaceCases(Json& baseline, const Json& fresh, const Filter& filter) {
  const Results old_results = Results::FromJson(baseline, "the baseline");
  const Results new_results = Results::FromJson(fresh, "the new results");
  Replacement replacement;
  Json rows = Json::array();
  for (const Json& row : baseline["benchmarks"]) {
    const CaseResult* old_case = old_results.FindRun(RunNameOf(row));
    if (old_case == nullptr) continue;  // a complexity fit, which the new figures would outdate
    const bool was_asked_for = new_results.CounterpartOf(*old_case) != nullptr ||
                               new_results.Selects(*old_case, old_results);
    if (was_asked_for && filter.Admits(old_case->name)) {
      replacement.cases.insert(old_case->name);
    } else {
      rows.push_back(row);
    }
  }
  replacement.is_whole = rows.empty();
  if (replacement.is_whole) {
    Json context = fresh.at("context");
    // The filter is no part of what the baseline stands for.
    if (!filter.text().empty()) {
      context["selection"] = baseline["context"].value("selection", context["selection"]);
    }
    baseline["context"] = context;
  } else {
    RequireMixable(old_results.setup(), new_results.setup());
  }
  for (const Json& row : fresh["benchmarks"]) {
    const CaseResult* new_case = new_results.FindRun(RunNameOf(row));
    if (new_case != nullptr && filter.Admits(new_case->name)) rows.push_back(row);
  }
  for (const CaseResult& result : new_results.cases()) {
    if (filter.Admits(result.name)) replacement.cases.insert(result.name);
  }
  baseline["benchmarks"] = rows;
  return replacement;
}

}  // namespace clgate
