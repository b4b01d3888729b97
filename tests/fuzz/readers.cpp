// The libFuzzer target for every reader of files; FUZZ_READER names one. Whatever the input, a
// reader may only succeed or throw a UsageError, and what it has read must be fit to use.

#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>

#include "fixtures/workload_file/data_file.hpp"
#include "fixtures/workload_file/plan.hpp"
#include "gate/history/action_data.hpp"
#include "gate/history/run_file.hpp"
#include "gate/judge/merge.hpp"
#include "gate/judge/stored.hpp"
#include "gate/outputs/change_list.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/plan/config.hpp"
#include "gate/report/report.hpp"
#include "io/error.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

void WriteEveryWay(const Verdict& verdict) {
  TerminalText(verdict, /*color=*/false);
  MarkdownText(verdict);
  JunitText(verdict, false);
  if (!Json::accept(JsonText(verdict))) std::abort();
}

void ResultFile(const fs::path& file) {
  const Results results = Results::Read(file);
  SummaryText(results);
  const Verdict verdict = CompareStored(results, results, {});
  if (verdict->Code() == ExitCode::kRegression) std::abort();
  WriteEveryWay(verdict);
  HistoryRun::Of(results, {});
}

void VerdictFile(const fs::path& file) { WriteEveryWay(MergeShards({ReadVerdict(file)})); }

void ConfigFile(const fs::path& file) {
  const std::string text = ReadText(file);
  ParseConfig({text, "new"}, {{text, "base"}}).For("a/n:1").limits();
}

void HistoryFile(const fs::path& file) {
  const std::vector<HistoryRun> runs = ReadText(file).find("entries") != std::string::npos
                                           ? ReadActionData(file, "", {}).runs
                                           : std::vector{ReadRun(file)};
  ReportContent content{.verdict = {}, .machines = LoadHistory({}, runs, runs.front().renames)};
  for (const Machine& machine : content.machines)
    content.changes.push_back(FindChanges(machine, {}));
  ChangeListText(content.machines, content.changes);
  HistoryCsv(content.machines);
  ReportHtml(content);
}

void Workload(const fs::path& file) {
  WorkloadFile workload(file);
  workload.Family();
  workload.Timing();
  std::vector<Setting> settings;
  for (const Axis& axis : workload.Axes()) settings.push_back({axis.name, axis.values.front()});
  if (!SatisfiesWhere(workload, settings)) return;
  const Plan plan = PlanCase(workload, settings);
  for (const auto& [name, buffer] : plan.buffers) {
    if (buffer.fill && buffer.count <= 1000 &&
        buffer.fill->make(1).size() != buffer.count * buffer.type.bytes())
      std::abort();
  }
}

void NumpyFile(const fs::path& file) {
  WorkloadFile owner("w.json", "{}");
  const Scope scope(owner.root(), owner.Axes(), {}, nullptr);
  const Json fill = {{"file", file.string()}, {"format", "npy"}};
  for (const char* type : {"float", "float3", R"({"a": "char", "b": "float"})"}) {
    try {
      DataFile(owner, scope, Node(fill, "w.json"), {ElementType::Parse(type).value()})
          .Read()
          .Held();
    } catch (const UsageError&) {
      // Another type may suit it.
    }
  }
}

// Every header is the file itself, under the name that is asked for.
void SourceWithHeaders(const fs::path& file) {
  const std::string text = ReadText(file);
  const auto find = [&](const std::string& name, const std::string& /*includer*/) {
    return name.size() == 3 ? std::optional(CleanSource(name, text)) : std::nullopt;
  };
  SourceFile source = CleanSource("k.cl", text);
  PutInHeaders({&source, 1}, "-DH=k.h", find, MissingHeader::kIsAnError);
}

void Fuzz(std::string_view input) {
  static const std::map<std::string, void (*)(const fs::path&)> kReaders = {
      {"result", ResultFile},       {"verdict", VerdictFile}, {"config", ConfigFile},
      {"history", HistoryFile},     {"workload", Workload},   {"npy", NumpyFile},
      {"source", SourceWithHeaders}};
  static const char* const kName = std::getenv("FUZZ_READER");
  const auto reader = kReaders.find(kName != nullptr ? kName : "");
  if (reader == kReaders.end()) throw std::runtime_error("FUZZ_READER names no reader");
  // In the current folder, beside the kernels and data that the seeds name.
  const fs::path file = "input." + reader->first;
  WriteFile(file, input);
  try {
    reader->second(file);
  } catch (const UsageError&) {
  }
}

}  // namespace
}  // namespace clgate

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  clgate::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
