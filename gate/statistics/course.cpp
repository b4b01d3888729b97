#include "gate/statistics/course.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "gate/statistics/transition_fit.hpp"

namespace clgate {
namespace {

using Transitions = std::vector<Transition>;

// Noise rounds a step's corners, so a short ramp must fit this much better. A long one need not.
constexpr double kCostOfShortRamp = 10;
constexpr double kLongRamp = 100;
constexpr size_t kShortestRamp = 4;
// A ramp is likelier to change its slope than to have a step.
constexpr double kShareOfCostForBend = 0.6;
// What a step can gain from the noise alone, where it stands in for part of a ramp.
constexpr double kCostOfStair = 3;
constexpr double kLeastStair = 4;  // in deviations of the noise
// The search takes time by the square of the transitions, so a busier series is fitted in parts.
constexpr size_t kMostStairs = 9;
constexpr int kMostPasses = 5;

bool AreOverlappingRamps(const Transition& a, const Transition& b) {
  return a.length() > 1 && b.length() > 1 && a.from <= b.to && b.from <= a.to;
}

class CourseSearch {
 public:
  CourseSearch(std::span<const double> values, double step_cost)
      : values_(values), step_cost_(step_cost) {}

  double CostOf(const Transitions& all) const {
    double cost = ErrorOf(all);
    for (size_t i = 0; i < all.size(); ++i) cost += CostOf(all[i], std::span(all).first(i));
    return cost;
  }

  // Replaces each in turn with the best that there is beside the others, or with none.
  Transitions Improved(Transitions all) const {
    double cost = CostOf(all);
    for (int pass = 0; pass < kMostPasses; ++pass) {
      for (size_t i = all.size(); i-- > 0;) {
        Transitions others = all;
        others.erase(others.begin() + static_cast<ptrdiff_t>(i));
        AddBest(others);
        if (CostOf(others) < CostOf(all)) all = std::move(others);
      }
      while (all.size() < kMostStairs && AddBest(all)) {
      }
      const double new_cost = CostOf(all);
      if (new_cost > cost - 1) break;
      cost = new_cost;
    }
    return all;
  }

  // One ramp costs less than the several steps that it may stand for. So `stairs` take its place
  // where they fit better outright.
  Transitions WithStairsForRamps(const Transitions& best, const Transitions& stairs) const {
    Transitions all = TransitionFit(values_, best).Fitted().transitions;
    for (size_t i = all.size(); i-- > 0;) {
      const Transition ramp = all[i];
      Transitions others = all;
      others.erase(others.begin() + static_cast<ptrdiff_t>(i));
      std::ranges::copy_if(stairs, std::back_inserter(others), [&](const Transition& step) {
        return ramp.length() > 1 && step.to + 2 > ramp.from && step.from < ramp.to + 2;
      });
      const size_t count = others.size() + 1 - all.size();
      if (count < 2 || std::abs(ramp.size) < kLeastStair * static_cast<double>(count)) continue;
      Polish(others, count);
      if (ErrorOf(others) + kCostOfStair * static_cast<double>(count) < ErrorOf(all)) all = others;
    }
    return all;
  }

 private:
  struct Candidate {
    Transition transition = {};
    double profit = -HUGE_VAL;
  };

  double CostOf(const Transition& next, std::span<const Transition> others) const {
    const auto bends = [&](const Transition& other) { return AreOverlappingRamps(next, other); };
    if (std::ranges::any_of(others, bends)) return kShareOfCostForBend * step_cost_;
    // One that reaches the last value may be under way, and is then no commit's fault.
    if (next.to + 1 == values_.size()) return step_cost_;
    const auto length = static_cast<double>(next.length());
    return step_cost_ +
           (length == 1 ? 0 : kCostOfShortRamp * std::max(1 - length / kLongRamp, 0.0));
  }

  // Returns whether any is worth its cost.
  bool AddBest(Transitions& all) const {
    const TransitionFit fit(values_, all);
    const size_t last = values_.size() - 1;
    const Transitions fitted = fit.Fitted().transitions;
    const auto offer = [&](Transition next, Candidate& best) {
      if (next.from >= next.to || next.to > last) return false;
      if (next.length() > 1 && next.length() < kShortestRamp) return false;
      const double profit = fit.GainOf(next) - CostOf(next, all);
      if (profit <= best.profit || WouldCancel(next, fit.IsRise(next), fitted)) return false;
      best = {next, profit};
      return true;
    };
    Candidate step, ramp;
    for (size_t from = 0; from < last; ++from) offer({from, from + 1}, step);
    for (size_t length = kShortestRamp; length < 2 * last; length *= 2) {
      for (size_t from = 0; from < last; from += length / 2)
        offer({from, std::min(from + length, last)}, ramp);
    }
    for (size_t move = ramp.transition.length() / 2; move > 0;) {
      const auto [from, to, size] = ramp.transition;
      if (!offer({from - std::min(from, move), to}, ramp) && !offer({from + move, to}, ramp) &&
          !offer({from, to - std::min(to, move)}, ramp) && !offer({from, to + move}, ramp))
        move /= 2;
    }
    const Candidate& best = ramp.profit > step.profit ? ramp : step;
    if (best.profit > 0) all.push_back(best.transition);
    return best.profit > 0;
  }

  // Ramps that overlap make a curve. In opposite directions, they would make changes that never
  // were.
  static bool WouldCancel(const Transition& next, bool is_rise, const Transitions& others) {
    return std::ranges::any_of(others, [&](const Transition& other) {
      return AreOverlappingRamps(next, other) && (other.size > 0) != is_rise &&
             next.from != other.to && next.to != other.from;
    });
  }

  double ErrorOf(const Transitions& all) const { return TransitionFit(values_, all).error(); }

  // Moves each of the last `count` to the best place nearby.
  void Polish(Transitions& all, size_t count) const {
    for (Transition& step : std::span(all).last(count)) {
      const size_t start = step.from;
      std::pair<double, size_t> best = {HUGE_VAL, start};
      for (size_t from = start - std::min<size_t>(start, 2);
           from <= start + 2 && from + 1 < values_.size(); ++from) {
        step = {from, from + 1};
        best = std::min(best, {ErrorOf(all), from});
      }
      step = {best.second, best.second + 1};
    }
  }

  std::span<const double> values_;
  double step_cost_;
};

// Cuts the bounds in the middle of the longest inner stair, where the least happens. The two parts
// share one value.
std::array<std::vector<size_t>, 2> SplitAtLongestStair(const std::vector<size_t>& bounds) {
  size_t longest = 1;
  for (size_t i = 2; i + 2 < bounds.size(); ++i) {
    if (bounds[i + 1] - bounds[i] > bounds[longest + 1] - bounds[longest]) longest = i;
  }
  const size_t middle = (bounds[longest] + bounds[longest + 1]) / 2;
  const auto cut = bounds.begin() + static_cast<ptrdiff_t>(longest) + 1;
  std::vector<size_t> earlier(bounds.begin(), cut);
  earlier.push_back(middle + 1);
  std::vector<size_t> later = {middle};
  later.insert(later.end(), cut, bounds.end());
  return {earlier, later};
}

// Of the values from the first bound to the last.
Course FitPart(std::span<const double> values, const std::vector<size_t>& bounds,
               double step_cost) {
  if (bounds.size() > kMostStairs) {
    const auto [earlier, later] = SplitAtLongestStair(bounds);
    // The later part starts where the earlier one ends, so only its changes count.
    Course course = FitPart(values, earlier, step_cost);
    std::ranges::copy(FitPart(values, later, step_cost).transitions,
                      std::back_inserter(course.transitions));
    return course;
  }

  const size_t first = bounds.front();
  const std::span<const double> part = values.subspan(first, bounds.back() - first);
  Transitions stairs;
  for (size_t i = 1; i + 1 < bounds.size(); ++i)
    stairs.push_back({bounds[i] - first - 1, bounds[i] - first});
  // From nothing, the search misses a change that is soon undone. From the stairs, it may keep
  // them.
  const CourseSearch search(part, step_cost);
  const Transitions from_nothing = search.Improved({});
  const Transitions from_stairs = search.Improved(stairs);
  const Transitions& best =
      search.CostOf(from_nothing) < search.CostOf(from_stairs) ? from_nothing : from_stairs;
  Course course = TransitionFit(part, search.WithStairsForRamps(best, stairs)).Fitted();
  for (Transition& next : course.transitions)
    next = {first + next.from, first + next.to, next.size};
  return course;
}

}  // namespace

double Transition::ShareAt(size_t index) const {
  return static_cast<double>(std::clamp(index, from, to) - from) / static_cast<double>(length());
}

double Course::At(size_t index) const {
  double level = start;
  for (const Transition& next : transitions) level += next.size * next.ShareAt(index);
  return level;
}

Course FitCourse(std::span<const double> values, std::span<const size_t> bounds, double step_cost) {
  Course course = FitPart(values, {bounds.begin(), bounds.end()}, step_cost);
  std::ranges::sort(course.transitions, {}, &Transition::to);
  return course;
}

}  // namespace clgate
