#include "gate/judge/stored.hpp"

#include <algorithm>
#include <cmath>

#include "gate/judge/case_rules.hpp"
#include "gate/judge/launch_rows.hpp"
#include "gate/judge/program_rules.hpp"
#include "gate/judge/whole_time.hpp"
#include "gate/judge/why.hpp"
#include "gate/model/pairing.hpp"
#include "gate/model/ticks.hpp"
#include "gate/statistics/pooled_interval.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// What an observation is, weakest first.
enum class Basis { kOneFigure, kRepetitions, kProcesses };

std::string MethodText(Basis basis) {
  if (basis == Basis::kOneFigure) {
    return "Stored results, one figure a side: the threshold alone decides, blind to all noise.";
  }
  if (basis == Basis::kRepetitions) {
    return "Stored results, by repetitions in one process: blind to noise between processes.";
  }
  return "Stored results, by process. They were not measured in turns, so drift can mislead.";
}

// One side's observations of one metric.
struct SideValues {
  std::vector<double> values;
  const ProcessFigures* aggregates = nullptr;  // when the values are only their mean

  SideValues(const CaseResult& result, const std::string& metric, bool by_process)
      : values(result.Typicals(metric)) {
    if (by_process || values.empty()) return;
    const ProcessFigures& figures = *std::ranges::find_if(
        result.metrics.at(metric), [](const ProcessFigures& f) { return f.Typical().has_value(); });
    if (!figures.repetitions.empty()) {
      values = figures.repetitions;
    } else if (figures.mean && std::isfinite(figures.stddev.value_or(NAN)) &&
               figures.aggregated_repetitions > 1) {
      values = {*figures.mean};
      aggregates = &figures;
    }
  }

  LogSummary Summary() const {
    if (aggregates == nullptr) return SummarizeLogs(values);
    return SummarizeMoments(values[0], aggregates->stddev.value_or(0),
                            aggregates->aggregated_repetitions);
  }

  // The geometric mean. Equal values give themselves, with no rounding.
  double Centre() const {
    const auto [lowest, highest] = std::ranges::minmax(values);
    return lowest == highest ? lowest : std::exp(Summary().mean);
  }
};

// The base's work is not known to be steady, and the new side's is clearly less.
bool MayDoLessInFixedTime(const CaseResult& base, const CaseResult& next,
                          const CasePolicy& policy) {
  const std::vector<double> before = base.Typicals(counters::kWorkItems);
  if (before.empty()) return false;
  const auto [least, most] = std::ranges::minmax(before);
  return (least < most || before.size() == 1) &&
         next.Figure(counters::kWorkItems).value_or(0) * (1 + policy.threshold) < least;
}

// What the stored figures say of a program as a whole.
WholeTime StoredWhole(const Results& base, const Results& next, const Policy& policy) {
  const CaseResult* const before = base.Find(kWorkTime);
  const CaseResult* const after = next.Find(kWorkTime);
  if (before == nullptr || after == nullptr || !policy.Judges(kWorkTime)) return {};
  WholeTime whole{.is_judged = true, .asked_threshold = AskedThresholdOf(policy.For(kWorkTime))};
  for (const CaseResult& launch : base.cases()) {
    if (const std::optional<double> weight = launch.Figure(counters::kWeight))
      whole.weights[launch.name] = *weight;
  }
  return whole;
}

// Whether both sides have a time, and the very same downloads.
bool IsJudgedWhole(const Results& base, const Results& next) {
  const CaseResult* const downloads = base.Find("total/bytes_from_device");
  return base.Find(kWorkTime) != nullptr && next.Find(kWorkTime) != nullptr &&
         downloads != nullptr && downloads->Figure(counters::kTotalBytes) > 0 &&
         base.setup().result_hash == next.setup().result_hash;
}

class StoredJudge {
 public:
  explicit StoredJudge(double alpha) : alpha_(alpha) {}

  Basis weakest_basis() const { return weakest_basis_; }

  CaseVerdict Judge(const Pairing& pairing, const CaseResult& old_case, const CaseResult& new_case,
                    const Metric& metric, double tick_error) {
    const bool by_process =
        old_case.Typicals(metric.name).size() > 1 || new_case.Typicals(metric.name).size() > 1;
    const SideValues base(old_case, metric.name, by_process);
    const SideValues next(new_case, metric.name, by_process);
    CaseVerdict row{.name = pairing.name, .metric = metric, .checked = new_case.checked};
    if (JudgeWithoutRatio(base.values, next.values, row)) {
      row.base = old_case.Figure(metric.name);
      row.next = new_case.Figure(metric.name);
      return row;
    }

    const LogSummary before = base.Summary();
    const LogSummary after = next.Summary();
    std::optional<Interval> interval = PooledInterval(before, after, alpha_);
    if (interval && metric.better == Direction::kHigher)
      interval = {-interval->high, -interval->low};
    const Basis basis = by_process ? Basis::kProcesses : Basis::kRepetitions;
    weakest_basis_ = std::min(weakest_basis_, interval ? basis : Basis::kOneFigure);
    row.base = base.Centre();
    row.next = next.Centre();
    const double slowdown = metric.Sign() * (after.mean - before.mean);
    const CasePolicy policy = pairing.policy.ForProgramTime(pairing.name, *row.base);
    row.threshold = policy.threshold;
    const Limits limits = policy.limits();
    const Decision at_face_value = DecideByInterval(slowdown, interval, limits);
    if (tick_error > limits.floor) {
      const auto [low, high] = interval.value_or(Interval{slowdown, slowdown});
      interval = {low - tick_error, high + tick_error};
    }
    const Decision decision = DecideByInterval(slowdown, interval, limits);
    Conclude(decision, slowdown, interval, policy, row);
    if (row.status == Status::kUndecided && decision != at_face_value) row.reason = kTooCoarse;
    if (row.passes() && MayDoLessInFixedTime(old_case, new_case, policy)) {
      row.status = Status::kUndecided;
      row.lacks_base = true;
      row.reason =
          "the program may run for a fixed time, and does less in it now. A live gate can tell";
    }
    return row;
  }

 private:
  double alpha_;
  Basis weakest_basis_ = Basis::kProcesses;
};

SideEvidence StoredEvidence(const Observation& side) {
  return {side.kernels, KernelTimesIn(side.figures)};
}

// Google Benchmark 1.9.0 stopped dividing a case's time by its number of threads.
bool TimesThreadsDifferently(const Results& base, const Results& next) {
  const auto divides = [](const Results& side) {
    const std::string& version = side.setup().benchmark_version;  // given since 1.8.4
    return version.empty() || version.starts_with("v1.8.") || version.starts_with("1.8.");
  };
  return divides(base) != divides(next) &&
         std::ranges::any_of(next.cases(), [](const CaseResult& result) {
           return AxisValueOf(result.name, "threads").value_or("1") != "1" &&
                  result.timed_by.empty();
         });
}

}  // namespace

Verdict CompareStored(const Results& base, const Results& next, const Policy& policy,
                      const StoredOptions& options) {
  Findings verdict = CompareSetups(base.setup(), next.setup(), policy, options.allow_other_device,
                                   IsJudgedWhole(base, next) && !policy.RestsOnReplays());
  const std::vector<Pairing> pairings = PairCases(base, next, policy);
  StoredJudge judge(kAlpha / static_cast<double>(CountTests(pairings, policy) * options.parts));
  const CaseRules rules(verdict, options.demands_base);
  const auto summary = [](const CaseResult* result) {
    return result != nullptr ? CaseRules::Observed(result->Summary()) : std::nullopt;
  };
  for (const Pairing& pairing : pairings) {
    std::vector<CaseVerdict> rows;
    const CaseResult* old_case = ResultOf(pairing.base, base);
    const CaseResult* new_case = ResultOf(pairing.next, next);
    const CaseRules::Observed before = summary(old_case);
    const CaseRules::Observed after = summary(new_case);
    // Whether a later launch has a case of its own depends on its time in a trial.
    if (before && !after && !before->recorded_output.empty() && AxisValueOf(pairing.name, "launch"))
      continue;
    if (before && after && Metric::DefaultOf(after->figures).is_count()) {
      rows.push_back(JudgeCount(pairing, *before, *after));
    } else if (auto row = rules.JudgeFacts(pairing, before, after)) {
      rows.push_back(std::move(*row));
    } else {
      for (const Metric& metric : rules.MetricsOf(pairing, before, after)) {
        rows.push_back(
            judge.Judge(pairing, *old_case, *new_case, metric, TickError(metric, *before, *after)));
        rules.JudgeOutput(pairing, *before, *after, rows.back());
        if (rows.back().status == Status::kSlower && !verdict.IsTotal(rows.back()))
          rows.back().comments.why = WhySlower({StoredEvidence(*before), StoredEvidence(*after)},
                                               metric.name, SetupNotes(base.setup(), next.setup()));
      }
    }
    AddCase(pairing, std::move(rows), verdict);
  }
  OutrankParts(StoredWhole(base, next, policy), verdict);
  JoinLaunchRows(verdict);
  if (verdict.next.coverage && policy.filter.Admits(kProgramResult))
    JudgeStoredResult(policy.For(kProgramResult), verdict);
  if (pairings.empty() && verdict.cases.empty() && !policy.filter.text().empty())
    verdict.FaultUnmatched(policy.filter.text());
  if (TimesThreadsDifferently(base, next)) {
    verdict.notes.emplace_back(
        "Only one side is from Google Benchmark 1.9 or later, which times threaded cases in "
        "another way. Their changes mean little.");
  }
  verdict.method = MethodText(judge.weakest_basis());
  verdict.RequireSomethingCompared();
  for (const std::string& family : options.unmatched_families) verdict.FaultUnmatched(family);
  return Verdict(std::move(verdict));
}

}  // namespace clgate
