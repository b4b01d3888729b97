#include "gate/timing/breakdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "gate/timing/busy_time.hpp"

namespace clgate {

namespace {

// Sums activities by their place. Several stacks may lead through one line.
class Tallies {
 public:
  explicit Tallies(const Timeline& timeline) : timeline_(&timeline) {}

  // A gap has the call that goes `before` it too.
  void Add(const Activity& activity, double ns, const Activity* before = nullptr) {
    SiteTally*& tally =
        by_stack_[{activity.name, activity.site, before != nullptr ? before->site : SIZE_MAX}];
    if (tally == nullptr) {
      SiteTally fresh{activity.role, activity.is_blocking, timeline_->names.at(activity.name),
                      timeline_->sites.at(activity.site)};
      if (before != nullptr) {
        const CallSite& earlier = timeline_->sites.at(before->site);
        const std::string& name = timeline_->names.at(before->name);
        fresh.site = {
            fmt::format("{} at {} and {} at {}", name, earlier.text, fresh.name, fresh.site.text),
            name + earlier.key + fresh.site.key, fresh.site.line};
      }
      tally = &by_line_.try_emplace({fresh.site.text, fresh.name}, fresh).first->second;
    }
    ++tally->count;
    tally->ns += ns;
  }

  std::vector<SiteTally> List() const {
    std::vector<SiteTally> list;
    list.reserve(by_line_.size());
    for (const auto& [line, tally] : by_line_) list.push_back(tally);
    return list;
  }

 private:
  const Timeline* timeline_;
  std::map<std::array<size_t, 3>, SiteTally*> by_stack_;
  std::map<std::pair<std::string, std::string>, SiteTally> by_line_;
};

void AddCommands(const Timeline& timeline, const BusyTime& busy, Breakdown& parts) {
  Tallies tallies(timeline);
  std::set<uint64_t> queues;
  std::array<double, 3> amounts = {};
  parts[Part::kOverlap] = busy.total_ns();
  for (const Activity& command : timeline.commands) {
    const double ns = command.end_ns - command.start_ns;
    parts.ns.at(static_cast<size_t>(command.role)) += ns;
    parts[Part::kOverlap] -= ns;
    amounts.at(static_cast<size_t>(command.role)) += static_cast<double>(command.amount);
    tallies.Add(command, ns);
    queues.insert(command.lane);
  }
  parts.commands = tallies.List();
  parts.queues = queues.size();
  parts.amount = amounts[0] > 0 ? amounts[0] : amounts[1];
}

}  // namespace

Part PartOfCall(Role role) {
  if (role == Role::kBuild) return Part::kBuilds;
  return role == Role::kAllocation ? Part::kAllocations : Part::kCalls;
}

double Breakdown::total_ns() const { return std::reduce(ns.begin(), ns.end()); }

void Breakdown::TakeTypicalParts(const std::vector<Breakdown>& runs) {
  std::array<std::vector<double>, kParts> times;
  for (Breakdown run : runs) {
    if (run.amount > 0) run.Scale(amount / run.amount);
    for (size_t part = 0; part < kParts; ++part) times.at(part).push_back(run.ns.at(part));
  }
  for (size_t part = 0; part < kParts; ++part) {
    std::ranges::sort(times.at(part));
    ns.at(part) = times.at(part).at((runs.size() - 1) / 2);
  }
}

void Breakdown::Scale(double factor) {
  computing_ns *= factor;
  for (size_t part = 0; part < static_cast<size_t>(Part::kBuilds); ++part) ns.at(part) *= factor;
  for (auto* list : {&commands, &calls, &gaps}) {
    for (SiteTally& tally : *list) {
      tally.count = std::round(factor * tally.count);
      tally.ns *= factor;
    }
  }
}

Breakdown BreakDown(const Timeline& timeline) {
  Breakdown parts;
  const BusyTime busy(timeline.commands, [](const Activity&) { return true; });
  AddCommands(timeline, busy, parts);

  const auto first = std::ranges::find_if(timeline.calls, recorder::IsCommand, &Activity::role);
  const double work_start = first != timeline.calls.end() ? first->start_ns : timeline.end_ns;
  double work_end = work_start;
  for (const Activity& command : timeline.commands) work_end = std::max(work_end, command.end_ns);

  // Each idle moment counts once, for the first thread's call that covers it.
  double reached = 0;
  const auto advance = [&](double until, Part part) {
    const double from = std::exchange(reached, std::max(reached, until));
    if (part == Part::kBuilds) return reached - from - busy.Within(from, reached);
    const double start = std::clamp(from, work_start, work_end);
    const double end = std::clamp(reached, work_start, work_end);
    parts[Part::kStart] += std::min(reached, work_start) - std::min(from, work_start);
    parts[Part::kEnd] += std::max(reached, work_end) - std::max(from, work_end);
    if (part == Part::kHost) parts.computing_ns += end - start;
    return end - start - busy.Within(start, end);
  };
  Tallies calls(timeline), gaps(timeline);
  const Activity* before = nullptr;
  for (const Activity& call : timeline.calls) {
    const double gap_ns = advance(call.start_ns, Part::kHost);
    parts[Part::kHost] += gap_ns;
    if (gap_ns > 0 && before != nullptr) gaps.Add(call, gap_ns, before);
    const double idle_ns = advance(call.end_ns, PartOfCall(call.role));
    parts[PartOfCall(call.role)] += idle_ns;
    calls.Add(call, idle_ns);
    reached = std::max(reached, call.returned_ns);
    before = &call;
  }
  if (!timeline.is_cut) {
    const double last_ns = advance(timeline.end_ns, Part::kHost);
    parts[Part::kHost] += last_ns;
  }
  parts.calls = calls.List();
  parts.gaps = gaps.List();
  return parts;
}

}  // namespace clgate
