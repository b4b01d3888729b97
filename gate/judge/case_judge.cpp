#include "gate/judge/case_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gate/model/ticks.hpp"
#include "io/quantile.hpp"

namespace clgate {
namespace {

// A base that fails, or a figure that gives no ratio, costs its round alone. It becomes the verdict
// only when it has happened this often, and the case has never been compared.
constexpr size_t kRoundsWithoutComparison = 3;

std::vector<double> FigureOrNone(const Observation& side, const Metric& metric) {
  const std::optional<double> figure = side.Figure(metric.name);
  return figure ? std::vector{*figure} : std::vector<double>();
}

// Whether a slowdown that may be off by `error` still tells which verdict it supports.
bool IsClear(double slowdown, double error, Limits limits) {
  return error <= limits.floor || slowdown + error < limits.threshold ||
         (slowdown >= limits.threshold && slowdown - error > limits.floor);
}

}  // namespace

bool CaseJudge::is_open() const {
  if (!findings_.empty()) return false;
  if (metrics_.empty()) return true;
  return !pairing_->policy.is_ignored && std::ranges::any_of(metrics_, &MetricRounds::is_open);
}

bool CaseJudge::has_failed() const {
  return !pairing_->policy.is_ignored && std::ranges::any_of(Rows(), [](const CaseVerdict& row) {
    return row.status <= Status::kSlower;
  });
}

bool CaseJudge::is_failing() const {
  return std::ranges::any_of(metrics_, [](const MetricRounds& rounds) {
    return rounds.is_open() && rounds.test.is_failing();
  });
}

bool CaseJudge::looks_slower() const {
  return std::ranges::any_of(metrics_, [&](const MetricRounds& rounds) {
    return rounds.is_open() && !rounds.base.empty() &&
           Median(rounds.test.slowdowns()) >= policy_.limits().threshold;
  });
}

std::optional<size_t> CaseJudge::RoundsStillNeeded() const {
  size_t most = 0;
  for (const MetricRounds& rounds : metrics_) {
    const std::optional<size_t> needed = rounds.is_open() ? rounds.test.RoundsStillNeeded() : 0;
    if (!needed) return std::nullopt;
    most = std::max(most, *needed);
  }
  return most;
}

void CaseJudge::Add(const CaseRound& round) {
  if (pairing_->is_identical) {
    findings_ = rules_->JudgeIdentical(*pairing_, round.next);
    return;
  }
  if (std::optional<CaseVerdict> finding = rules_->JudgeFacts(*pairing_, round.base, round.next)) {
    const bool base_dropped_out =
        pairing_->base && finding->passes() && !(round.base && round.base->is_measured());
    if (base_dropped_out && (++base_failures_ < kRoundsWithoutComparison || !metrics_.empty())) {
      base_failure_ = round.base ? round.base->message : "";
    } else {
      findings_ = {std::move(*finding)};
    }
    return;
  }
  if (metrics_.empty()) {
    policy_ =
        policy_.ForProgramTime(pairing_->name, round.base->Figure(counters::kProgram).value_or(0));
    for (const Metric& metric : rules_->MetricsOf(*pairing_, round.base, round.next)) {
      metrics_.push_back(
          {{.name = pairing_->name, .metric = metric, .threshold = policy_.threshold},
           SignTest(policy_.limits(), tests_)});
    }
  }
  base_ = *round.base;
  next_ = *round.next;
  for (const size_t side : {0U, 1U}) {
    for (const auto& [kernel, time] : KernelTimesIn((side == 0 ? base_ : next_).figures))
      kernel_ns_.at(side)[kernel].push_back(time);
  }
  rounds_by_cpu_time_ += round.is_by_cpu_time ? 1 : 0;
  for (MetricRounds& rounds : metrics_) {
    if (rounds.is_open() && !round.is_cut_short) AddFigures(round, rounds);
  }
}

void CaseJudge::AddFigures(const CaseRound& round, MetricRounds& rounds) const {
  const Metric& metric = rounds.row.metric;
  const std::vector<double> base = FigureOrNone(*round.base, metric);
  const std::vector<double> next = FigureOrNone(*round.next, metric);
  if (JudgeWithoutRatio(base, next, rounds.row)) {
    rounds.is_settled_without_ratio =
        rounds.row.is_broken() ||
        (++rounds.without_ratio >= kRoundsWithoutComparison && rounds.base.empty());
    return;
  }
  const auto paired = round.log_ratios.find(metric.name);
  const double slowdown =
      metric.Sign() *
      (paired != round.log_ratios.end() ? paired->second : std::log(next.front() / base.front()));
  if (IsClear(slowdown, TickError(metric, *round.base, *round.next) + round.error_of_work,
              policy_.limits())) {
    rounds.base.push_back(base.front());
    rounds.test.Add(slowdown);
    return;
  }
  rounds.test.AddUnclear();
  rounds.row.status = Status::kUndecided;
  rounds.row.reason = round.error_of_work > 0 ? kWorkInDoubt : kTooCoarse;
  rounds.row.lacks_base = round.error_of_work > 0;
  // With most rounds unclear, no number of them will decide.
  rounds.is_settled_without_ratio =
      rounds.test.decision() == Decision::kUndecided &&
      rounds.test.unclear_rounds() >= kRoundsWithoutComparison * (1 + rounds.base.size());
}

std::vector<CaseVerdict> CaseJudge::Rows() const {
  if (!findings_.empty()) return findings_;
  std::vector<CaseVerdict> rows(metrics_.size());
  std::ranges::transform(metrics_, rows.begin(), [&](const auto& rounds) {
    CaseVerdict row = RowOf(rounds);
    rules_->JudgeOutput(*pairing_, base_, next_, row);
    return row;
  });
  if (rows.empty()) {
    rows.push_back({.name = pairing_->name,
                    .metric = rules_->MetricsOf(*pairing_, {}, {}).front(),
                    .status = Status::kUndecided,
                    .reason = "the gate ended before it was measured"});
  }
  for (CaseVerdict& row : rows) {
    if (row.status == Status::kUndecided && base_failures_ > 0) {
      row.reason += "; the base dropped out: " + base_failure_;
    }
  }
  return rows;
}

CaseEvidence CaseJudge::KernelEvidence() const {
  CaseEvidence evidence{{base_.kernels}, {next_.kernels}};
  for (const auto& [kernel, times] : kernel_ns_[0]) evidence.base.kernel_ns[kernel] = Median(times);
  for (const auto& [kernel, times] : kernel_ns_[1]) evidence.next.kernel_ns[kernel] = Median(times);
  return evidence;
}

std::vector<double> CaseJudge::Slowdowns() const {
  return metrics_.empty() ? std::vector<double>{} : metrics_.front().test.slowdowns();
}

CaseVerdict CaseJudge::RowOf(const MetricRounds& rounds) const {
  CaseVerdict row = rounds.row;
  if (rounds.is_settled_without_ratio) return row;
  if (rounds.base.empty()) {
    row.status = Status::kUndecided;
    if (row.reason.empty()) row.reason = "the gate ended before a round had enough samples";
    return row;
  }
  row.reason.clear();
  const SignTest& test = rounds.test;
  Conclude(test.decision(), Median(test.slowdowns()), test.MedianInterval(), policy_, row);
  row.lacks_base &= row.status == Status::kUndecided;
  row.rounds = test.slowdowns().size();
  // The change comes from paired turns. The new figure follows it, so that the three agree.
  row.base = Median(rounds.base);
  row.next = *row.base * (1 + row.change.value_or(0));
  if (row.status == Status::kUndecided) {
    row.reason = fmt::format("the gate ended after {} of its rounds", row.rounds);
    if (const auto accepted = pairing_->policy.may_be_slower) {
      row.reason += fmt::format(", too few to show it within the accepted {:g}%", 100 * *accepted);
    }
  }
  return row;
}

}  // namespace clgate
