#include "gate/history/news.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace clgate {
namespace {

// Near a limit, a change comes and goes from one run to the next. So what is known is all that the
// history showed without this many of its earlier runs too.
constexpr std::array<size_t, 11> kRunsLeftOut = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32};
// Further runs may move a step by this many.
constexpr size_t kDriftOfStep = 2;

double TotalWorsening(const Trend& trend, const Series& series) {
  double total = 0;
  for (const Shift& step : trend.steps) total += std::max(Worsening(step, series), 0.0);
  for (const Shift& creep : trend.creeps) total += std::max(Worsening(creep, series), 0.0);
  return total;
}

// What the runs before a date had shown of one series.
class Knowledge {
 public:
  Knowledge(const Machine& machine, const Series& series, double threshold, Date since)
      : series_(&series),
        limit_(std::log1p(threshold)),
        total_now_(TotalWorsening(TrendOf(machine, series, threshold), series)) {
    std::set<Date, std::greater<>> dates = {since};
    for (const Point& point : series.points)
      dates.insert(std::min(machine.runs[point.run].date, since));
    for (const size_t count : kRunsLeftOut) {
      if (count >= dates.size()) break;
      const Trend trend = TrendOf(machine, series, threshold,
                                  *std::next(dates.begin(), static_cast<ptrdiff_t>(count)));
      total_ = std::max(total_, TotalWorsening(trend, series));
      std::ranges::copy(trend.steps, std::back_inserter(steps_));
    }
  }

  // One that was known as part of a creep adds nothing to the total.
  bool Lacks(const Step& step) const {
    const double half = Worsening(step, *series_) / 2;
    return total_now_ - total_ > half && std::ranges::none_of(steps_, [&](const Step& old) {
             return Worsening(old, *series_) > half && old.earliest <= step.latest + kDriftOfStep &&
                    step.earliest <= old.latest + kDriftOfStep;
           });
  }

  bool LacksCreep(double of_new_steps) const {
    return std::floor((total_now_ - of_new_steps) / limit_) > std::floor(total_ / limit_);
  }

 private:
  const Series* series_;
  double limit_;
  double total_now_;
  double total_ = 0;  // the most that was known
  std::vector<Step> steps_;
};

}  // namespace

size_t MarkNews(const Machine& machine, const Policy& policy, Date since, Changes& changes) {
  std::map<size_t, Knowledge> known;
  const auto known_of = [&](size_t index) -> const Knowledge& {
    const Series& series = machine.series[index];
    return known
        .try_emplace(index, machine, series, policy.For(series.latest.name).threshold, since)
        .first->second;
  };
  size_t news = 0;
  std::map<size_t, double> of_new_steps;
  for (StepGroup& group : changes.groups) {
    for (SeriesStep& step : group.steps) {
      const double worsening = Worsening(step, machine.series[step.series]);
      step.is_new = worsening > 0 && known_of(step.series).Lacks(step);
      of_new_steps[step.series] += step.is_new ? worsening : 0;
      news += step.is_new ? 1 : 0;
    }
  }
  for (SeriesCreep& creep : changes.creeps) {
    creep.is_new = Worsening(creep, machine.series[creep.series]) > 0 &&
                   known_of(creep.series).LacksCreep(of_new_steps[creep.series]);
    news += creep.is_new ? 1 : 0;
  }
  return news;
}

}  // namespace clgate
