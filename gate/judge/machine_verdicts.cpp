#include "gate/judge/machine_verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/judge/merge.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

bool HasRun(const MachineVerdict& part) { return !part.verdict->method.empty(); }

// All that the parts share, from the first that has run.
Findings HeadingOf(const std::vector<MachineVerdict>& parts, std::string_view arrangement) {
  const auto first = std::ranges::find_if(parts, HasRun);
  Findings whole = *(first == parts.end() ? parts.front() : *first).verdict;
  const auto rounds = [](const MachineVerdict& part) {
    size_t most = 0;
    for (const CaseVerdict& row : part.verdict->cases) most = std::max(most, row.rounds);
    return most;
  };
  const MachineVerdict& longest = *std::ranges::max_element(parts, {}, rounds);
  whole.method =
      fmt::format("{} {}, of which {} took the most rounds. {}", arrangement,
                  Counted(parts.size(), "machine"), longest.machine, longest.verdict->method);
  whole.cases.clear();
  whole.notes.clear();
  whole.faults.clear();
  whole.timelines.clear();
  return whole;
}

// Says which machine a remark is of, unless all have made it.
void NameMachine(const MachineVerdict& own, const std::vector<MachineVerdict>& parts,
                 std::vector<std::string> Findings::*list, Findings& findings) {
  for (std::string& remark : findings.*list) {
    const auto makes_it = [&](const MachineVerdict& part) {
      return !HasRun(part) || std::ranges::count((*part.verdict).*list, remark) > 0;
    };
    if (!std::ranges::all_of(parts, makes_it))
      remark = fmt::format("On {}: {}", own.machine, remark);
  }
}

}  // namespace

Verdict MergeMachines(const std::vector<MachineVerdict>& parts) {
  Findings whole = HeadingOf(parts, "Side by side on");
  for (const MachineVerdict& part : parts) {
    Findings own = *part.verdict;
    if (HasRun(part)) {
      NameMachine(part, parts, &Findings::notes, own);
      NameMachine(part, parts, &Findings::faults, own);
      if (const std::string setup = own.next.Description(); !setup.empty())
        own.notes.insert(own.notes.begin(), fmt::format("On {}: {}.", part.machine, setup));
    }
    for (CaseVerdict& row : own.cases) row.device = part.machine;
    for (TimelineView& view : own.timelines) view.title += " on " + part.machine;
    own.timelines.insert(own.timelines.begin(), whole.timelines.begin(), whole.timelines.end());
    AddPart(whole, own);
  }
  const std::optional<double> coverage = whole.next.coverage;
  whole.base = whole.next = {};
  whole.next.coverage = coverage;
  return Verdict(std::move(whole));
}

Verdict MergeSpread(const std::vector<MachineVerdict>& parts) {
  Findings whole = HeadingOf(parts, "Spread over");
  whole.shard = {};
  for (const MachineVerdict& part : parts) {
    AddPart(whole, *part.verdict);
    if (!DevicesDiffer(whole.next, part.verdict->next)) continue;
    whole.faults.push_back(fmt::format("--spread needs equal devices, but {} has {}, and not {}.",
                                       part.machine, part.verdict->next.StableDevices(),
                                       whole.next.StableDevices()));
  }
  whole.RequireSomethingCompared();
  return Verdict(std::move(whole));
}

}  // namespace clgate
