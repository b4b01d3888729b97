#include "gate/timing/time_causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

#include "gate/model/matching.hpp"
#include "io/text.hpp"

namespace clgate {

namespace {

using Tallied = std::vector<SiteTally>;
using SiteTest = std::function<bool(const SiteTally&)>;

// A further part is named if it has this share of the largest one's growth.
constexpr double kLeastShareOfLargest = 0.25;

struct PartWords {
  Cause::Kind kind;
  const char* before_time;
  const char* after_time;
};
constexpr std::array<PartWords, kParts> kPartWords = {{
    {Cause::Kind::kKernels, "kernels run for", "more"},
    {Cause::Kind::kTransfers, "transfers take", "more"},
    {Cause::Kind::kCopies, "copies and fills on the device take", "more"},
    {Cause::Kind::kOverlap, "commands overlap for", "less"},
    {Cause::Kind::kHost, "the device is idle for", "more, while the host computes"},
    {Cause::Kind::kCalls, "the device is idle for", "more, while the host is inside OpenCL calls"},
    {Cause::Kind::kAllocations, "allocating and releasing memory takes", "more"},
    {Cause::Kind::kBuilds, "builds take", "more"},
    {Cause::Kind::kStart, "the program takes", "more before its first command"},
    {Cause::Kind::kEnd, "the program takes", "more after its last command"},
}};

Tallied Those(Tallied tallies, const SiteTest& test) {
  std::erase_if(tallies, std::not_fn(test));
  return tallies;
}

double CountOf(const Tallied& tallies) {
  return std::transform_reduce(tallies.begin(), tallies.end(), 0.0, std::plus<>(),
                               std::mem_fn(&SiteTally::count));
}

// The new side's site at which `measure` grew most, and the base's that goes with it.
std::pair<SiteTally, SiteTally> MostGrown(const Tallied& base, const Tallied& next,
                                          double SiteTally::*measure) {
  const auto is_alike = [](const SiteTally& a, const SiteTally& b) {
    return a.name == b.name && a.site.key == b.site.key;
  };
  // An edit moves the lines below it, mostly by little.
  const auto as_often_within = [&](int64_t lines) {
    return [&, lines](const SiteTally& a, const SiteTally& b) {
      return is_alike(a, b) && a.count == b.count && std::abs(a.site.line - b.site.line) <= lines;
    };
  };
  const auto places = Match(
      base, next, as_often_within(0), as_often_within(2), as_often_within(8), as_often_within(32),
      [&](auto& a, auto& b) { return is_alike(a, b) && a.site.text == b.site.text; },
      [](auto& a, auto& b) { return a.name == b.name && a.count == b.count; }, is_alike);
  std::pair<SiteTally, SiteTally> most;
  for (size_t i = 0; i < next.size(); ++i) {
    const std::optional<size_t> place = places[i];
    const SiteTally before = place ? base[*place] : SiteTally();
    if (next[i].*measure - before.*measure > most.second.*measure - most.first.*measure)
      most = {before, next[i]};
  }
  return most;
}

std::string Times(double count) { return count == 1 ? "once" : fmt::format("{:.0f} times", count); }

class TimeExplainer {
 public:
  TimeExplainer(const Breakdown& base, const Breakdown& next) : base_(base), next_(next) {}

  double GrowthOf(Part part) const { return next_[part] - base_[part]; }

  // A change in the program's calls comes before the time that it costs, which may show anywhere.
  void NameChangedCalls(Part part) {
    const bool is_of_work = part < Part::kBuilds;
    if ((IsIdle(part) || part == Part::kOverlap) && next_.queues < base_.queues) {
      Add(Cause::Kind::kQueues, fmt::format("its commands go through {}, and went through {}",
                                            Counted(next_.queues, "queue"), base_.queues));
    }
    const std::string allocations = MoreCalls([](const SiteTally& call) {
      return call.role == Role::kAllocation && IsCreation(call.name);
    });
    if (is_of_work && part != Part::kHost && part != Part::kCopies)
      Add(Cause::Kind::kAllocations, allocations);

    // A short command costs more to enqueue than to run.
    for (const Role role : {Role::kCopy, Role::kTransfer, Role::kLaunch}) {
      if (part == Part::kCalls)
        Add(kPartWords.at(static_cast<size_t>(role)).kind,
            MoreCalls([&](const SiteTally& call) { return call.role == role; }));
    }
  }

  // For a slowdown that shows in no part of its own.
  void NameAllChangedCalls() {
    NameChangedCalls(Part::kCalls);
    Add(Cause::Kind::kWaits, MoreCalls(&SiteTally::is_blocking));
  }

  void Explain(Part part) {
    NameChangedCalls(part);
    const bool is_idle = IsIdle(part);
    const auto& [kind, before_time, after_time] = kPartWords.at(static_cast<size_t>(part));
    const std::string time = FormatNanoseconds(GrowthOf(part));
    const std::string waits =
        is_idle || part == Part::kOverlap ? MoreCalls(&SiteTally::is_blocking) : "";
    if (is_idle && !waits.empty() && !ComputesMore(part)) {
      const double idle_ns = GrowthOf(Part::kHost) + GrowthOf(Part::kCalls);
      Add(Cause::Kind::kWaits, fmt::format("the device is idle for {} more, between commands",
                                           FormatNanoseconds(std::max(idle_ns, 0.0))));
      return Add(Cause::Kind::kCallSite, waits);
    }
    Add(kind, fmt::format("{} {} {}", before_time, time, after_time));
    Add(Cause::Kind::kCallSite, part == Part::kOverlap ? waits : PlaceOf(part));
  }

  void Add(Cause::Kind kind, const std::string& text) {
    if (!text.empty() && std::ranges::count(causes_, text, &Cause::text) == 0)
      causes_.push_back({kind, text});
  }

  std::vector<Cause> Take() { return std::move(causes_); }

 private:
  static bool IsIdle(Part part) { return part == Part::kHost || part == Part::kCalls; }

  static bool IsCreation(const std::string& name) {
    return name.starts_with("clCreate") || name.find("Alloc") != std::string::npos;
  }

  // Otherwise the host's work is the same, and a wait keeps it from overlapping with the device's.
  bool ComputesMore(Part part) const {
    return part == Part::kHost && next_.computing_ns - base_.computing_ns > GrowthOf(part) / 2;
  }

  // "" unless there are clearly more of these calls.
  std::string MoreCalls(const SiteTest& test) const {
    const Tallied base = Those(base_.calls, test);
    const Tallied next = Those(next_.calls, test);
    if (CountOf(next) < 1.1 * CountOf(base) + 3) return "";
    const auto [before, now] = MostGrown(base, next, &SiteTally::count);
    return fmt::format("{} calls {} {}, and did {}", now.site.text, now.name, Times(now.count),
                       before.count > 0 ? Times(before.count) : "not");
  }

  std::string PlaceOf(Part part) const {
    if (part == Part::kHost) {
      const auto [before, now] = MostGrown(base_.gaps, next_.gaps, &SiteTally::ns);
      return now.count == 0
                 ? ""
                 : fmt::format("{} of that lies between {}",
                               FormatNanoseconds(std::min(now.ns - before.ns, GrowthOf(part))),
                               now.site.text);
    }
    if (part > Part::kBuilds) return "";
    const bool is_on_device = part < Part::kOverlap;
    const SiteTest belongs = [&](const SiteTally& tally) {
      return is_on_device ? tally.role == static_cast<Role>(part) : PartOfCall(tally.role) == part;
    };
    const auto list = is_on_device ? &Breakdown::commands : &Breakdown::calls;
    const auto [before, now] =
        MostGrown(Those(base_.*list, belongs), Those(next_.*list, belongs), &SiteTally::ns);
    if (now.count == 0) return "";
    const std::string what =
        fmt::format("{} {} {} {}", now.site.text, part == Part::kKernels ? "launches" : "calls",
                    now.name, Times(now.count));
    if (before.count == 0) return what + ", and did not";
    if (before.count != now.count) return fmt::format("{}, and did {}", what, Times(before.count));
    return fmt::format("{}, for {} each in place of {}", what,
                       FormatNanoseconds(now.ns / now.count),
                       FormatNanoseconds(before.ns / before.count));
  }

  const Breakdown& base_;
  const Breakdown& next_;
  std::vector<Cause> causes_;
};

}  // namespace

std::vector<Cause> WhyProgramIsSlower(const Breakdown& base, const Breakdown& next,
                                      bool whole_run) {
  TimeExplainer explainer(base, next);
  std::multimap<double, Part, std::greater<>> by_growth;
  double growth = 0;
  for (size_t i = 0; i < (whole_run ? kParts : static_cast<size_t>(Part::kBuilds)); ++i)
    growth +=
        by_growth.emplace(explainer.GrowthOf(static_cast<Part>(i)), static_cast<Part>(i))->first;
  if (growth <= 0) {
    explainer.NameAllChangedCalls();
    explainer.Add(Cause::Kind::kNothing,
                  "the traced runs were no slower, so they do not show where the time went");
    return explainer.Take();
  }
  // Any other cause slows the kernels of a CPU device too. One that is slower has its own case.
  const auto [most, largest] = *by_growth.begin();
  if (largest == Part::kKernels) explainer.NameAllChangedCalls();
  for (const auto& [own, part] : by_growth) {
    if (part == largest || (part != Part::kKernels && own >= kLeastShareOfLargest * most))
      explainer.Explain(part);
  }
  return explainer.Take();
}

}  // namespace clgate
