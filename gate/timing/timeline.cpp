#include "gate/timing/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "gate/recording/process_folder.hpp"
#include "gate/recording/program_run.hpp"
#include "io/file.hpp"
#include "io/json_text.hpp"
#include "io/mapped_file.hpp"

namespace clgate {

namespace {

using recorder::TraceEntry;

class TraceReader {
 public:
  explicit TraceReader(int64_t start) : start_(start) {}

  void AddProcess(const std::filesystem::path& folder) {
    const std::unique_ptr<recorder::Ledger> ledger = ReadLedger(folder);
    timeline_.is_cut |= ledger->flow.is_cut;
    const MappedFile log(CompleteFlow(ledger->flow, folder));
    const size_t first_text = timeline_.names.size();
    std::vector<TraceEntry> commands;
    // By queue, what turns the device's clock into the host's. No command is queued before its
    // call.
    std::map<uint32_t, int64_t> shifts;
    TraceEntry entry;
    for (std::string_view rest = log.bytes(); rest.size() >= sizeof entry;) {
      std::memcpy(&entry, rest.data(), sizeof entry);
      rest.remove_prefix(sizeof entry);
      if (entry.kind == TraceEntry::Kind::kText) {
        rest.remove_prefix(timeline_.names.emplace_back(rest.substr(0, entry.amount)).size());
      } else if (entry.kind == TraceEntry::Kind::kCall) {
        timeline_.calls.push_back(ActivityOf(entry, first_text, 0));
      } else {
        int64_t& shift = shifts.try_emplace(entry.lane, INT64_MIN).first->second;
        shift = std::max(shift, entry.called - entry.queued);
        commands.push_back(entry);
      }
    }
    for (const TraceEntry& command : commands)
      timeline_.commands.emplace_back(ActivityOf(command, first_text, shifts[command.lane])).lane +=
          queues_;
    queues_ += shifts.empty() ? 0 : shifts.rbegin()->first + 1;
  }

  Timeline Finish(int64_t end) {
    std::set<std::string> stacks;
    for (const size_t text : stack_texts_) stacks.insert(timeline_.names.at(text));
    const std::map<std::string, CallSite> sites = FindCallSites(stacks);
    timeline_.sites.resize(timeline_.names.size());
    for (const size_t text : stack_texts_) timeline_.sites[text] = sites.at(timeline_.names[text]);
    for (auto* list : {&timeline_.calls, &timeline_.commands})
      std::ranges::stable_sort(*list, {}, &Activity::start_ns);
    timeline_.end_ns = static_cast<double>(end - start_);
    return std::move(timeline_);
  }

 private:
  Activity ActivityOf(const TraceEntry& entry, size_t first_text, int64_t shift) {
    const auto since_start = [&](int64_t time) {
      return static_cast<double>(time + shift - start_);
    };
    stack_texts_.insert(first_text + entry.stack);
    return {entry.role,
            entry.is_blocking,
            first_text + entry.name,
            first_text + entry.stack,
            entry.lane,
            entry.amount,
            since_start(entry.start),
            since_start(entry.end),
            since_start(std::max(entry.end, entry.returned))};
  }

  int64_t start_;
  uint64_t queues_ = 0;
  std::set<size_t> stack_texts_;
  Timeline timeline_;
};

}  // namespace

Timeline RunTraced(const Suite& program) {
  const TemporaryFolder folder;
  const ProgramRun run = RunWithRecorder(program, folder.path(), recorder::Mode::kTraced);
  TraceReader reader(run.start.time_since_epoch().count());
  for (const std::filesystem::path& process : ProcessFolders(folder.path()))
    reader.AddProcess(process);
  return reader.Finish(run.end.time_since_epoch().count());
}

std::string ChromeTrace(const Timeline& timeline) {
  constexpr std::array kCategories = {"kernel", "transfer",   "copy", "wait",
                                      "build",  "allocation", "other"};
  std::vector<std::string> names, sites;
  for (const std::string& name : timeline.names) names.push_back(JsonLine(name));
  for (const CallSite& site : timeline.sites) sites.push_back(JsonLine(site.text));
  std::string text = R"({"displayTimeUnit":"ns","traceEvents":[)";
  const auto out = std::back_inserter(text);
  for (const int process : {1, 2}) {
    const bool is_host = process == 1;
    fmt::format_to(out, R"({}{{"ph":"M","pid":{},"name":"process_name","args":{{"name":"{}"}}}})",
                   is_host ? "\n" : ",\n", process, is_host ? "host" : "device");
    std::map<uint64_t, size_t> lanes;
    for (const Activity& activity : is_host ? timeline.calls : timeline.commands) {
      const auto [lane, is_new] = lanes.try_emplace(activity.lane, lanes.size() + 1);
      // Perfetto takes a thread's number to be unique among all processes.
      const size_t thread = 2 * lane->second + (is_host ? 1 : 2);
      text += ",\n";
      if (is_new) {
        fmt::format_to(
            out,
            R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{} {}"}}}},)",
            process, thread, is_host ? "thread" : "queue", lane->second);
      }
      fmt::format_to(
          out,
          R"({{"ph":"X","pid":{},"tid":{},"name":{},"cat":"{}","ts":{:.3f},"dur":{:.3f},"args":{{"site":{},"amount":{}}}}})",
          process, thread, names.at(activity.name),
          kCategories.at(static_cast<size_t>(activity.role)), activity.start_ns / 1e3,
          (activity.end_ns - activity.start_ns) / 1e3, sites.at(activity.site), activity.amount);
    }
  }
  return text + "\n]}\n";
}

}  // namespace clgate
