#include "gate/timing/timeline_views.hpp"

#include <algorithm>
#include <span>

#include "gate/timing/busy_time.hpp"

namespace clgate {

namespace {

constexpr int kBins = 400;
constexpr size_t kCommandsInDetail = 24;

struct Stretch {
  const Timeline* timeline;
  double start_ns, end_ns;
};

// From the start of its `first` command, for so many of them.
Stretch StretchOf(const Timeline& timeline, size_t first, size_t count) {
  const auto commands = std::span(timeline.commands)
                            .subspan(first)
                            .first(std::min(count, timeline.commands.size() - first));
  return {&timeline, commands.front().start_ns,
          std::ranges::max(commands, {}, &Activity::end_ns).end_ns};
}

std::string DigitsOf(const Stretch& stretch, double span_ns, const BusyTime& busy) {
  const double step = span_ns / kBins;
  const double end_ns = StretchOf(*stretch.timeline, 0, SIZE_MAX).end_ns;
  std::string digits;
  for (int bin = 0; bin < kBins && stretch.start_ns + bin * step < end_ns; ++bin) {
    const double start = stretch.start_ns + bin * step;
    digits += static_cast<char>(
        '0' + std::clamp(std::ceil(9 * busy.Within(start, start + step) / step - 1e-6), 0.0, 9.0));
  }
  return digits;
}

TimelineView ViewOf(const std::string& title, const Stretch& base, const Stretch& next) {
  TimelineView view{title,
                    std::max({base.end_ns - base.start_ns, next.end_ns - next.start_ns, 1.0})};
  const auto add = [&](const char* name, std::vector<Activity> Timeline::*list, auto counts) {
    const auto digits = [&](const Stretch& side) {
      return DigitsOf(side, view.span_ns, BusyTime(side.timeline->*list, counts));
    };
    view.lanes.push_back({name, digits(base), digits(next)});
  };
  const auto has_role = [](Role role) {
    return [role](const Activity& command) { return command.role == role; };
  };
  add("kernels", &Timeline::commands, has_role(Role::kLaunch));
  add("transfers", &Timeline::commands, has_role(Role::kTransfer));
  add("copies", &Timeline::commands, has_role(Role::kCopy));
  add("host waits", &Timeline::calls, [](const Activity& call) { return call.is_blocking; });
  add("other calls", &Timeline::calls, [](const Activity& call) { return !call.is_blocking; });
  return view;
}

}  // namespace

std::vector<TimelineView> ViewsOf(const Timeline& base, const Timeline& next) {
  if (base.commands.empty() || next.commands.empty()) return {};
  std::vector views = {
      ViewOf("All the work", StretchOf(base, 0, SIZE_MAX), StretchOf(next, 0, SIZE_MAX))};
  const auto middle = [](const Timeline& side) {
    return StretchOf(side, side.commands.size() / 2, kCommandsInDetail);
  };
  if (std::min(base.commands.size(), next.commands.size()) > 4 * kCommandsInDetail)
    views.push_back(ViewOf("A stretch from the middle", middle(base), middle(next)));
  return views;
}

}  // namespace clgate
