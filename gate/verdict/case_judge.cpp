#include "gate/verdict/case_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/quantile.hpp"

namespace clgate {
namespace {

std::vector<double> FigureOrNone(const Observation& side, const Metric& metric) {
  const std::optional<double> figure = side.Figure(metric.name);
  return figure ? std::vector{*figure} : std::vector<double>();
}

}  // namespace

bool CaseJudge::is_open() const {
  if (finding_) return false;
  if (metrics_.empty()) return true;
  return !pairing_->policy.is_ignored &&
         std::ranges::any_of(metrics_, [](const MetricRounds& rounds) {
           return rounds.has_ratio && rounds.test.is_open();
         });
}

void CaseJudge::Add(const CaseRound& round) {
  if (std::optional<CaseVerdict> finding = rules_->JudgeFacts(*pairing_, round.base, round.next)) {
    // A base that drops out now and then must not let a case pass unmeasured. So that costs only
    // the round, unless the base has never run the case and drops out twice.
    const bool base_dropped_out = pairing_->base != nullptr &&
                                  CountsAs(finding->status) == ExitCode::kPass &&
                                  !(round.base && round.base->is_measured());
    if (base_dropped_out && (!base_failure_ || !metrics_.empty())) {
      base_failure_ = round.base ? round.base->message : "";
    } else {
      finding_ = std::move(finding);
    }
    return;
  }
  if (metrics_.empty()) {
    for (const Metric& metric : rules_->MetricsOf(round.base, round.next)) {
      metrics_.push_back(
          {{.name = pairing_->name, .metric = metric, .checked = round.next->checked},
           SignTest(pairing_->policy.limits(), tests_)});
    }
  }
  for (MetricRounds& rounds : metrics_) AddFigures(round, rounds);
}

void CaseJudge::AddFigures(const CaseRound& round, MetricRounds& rounds) {
  if (!rounds.has_ratio || !rounds.test.is_open()) return;
  const Metric& metric = rounds.row.metric;
  const std::vector<double> base = FigureOrNone(*round.base, metric);
  const std::vector<double> next = FigureOrNone(*round.next, metric);
  rounds.has_ratio = !JudgeWithoutRatio(base, next, rounds.row);
  if (!rounds.has_ratio) return;
  rounds.base.push_back(base.front());
  const auto paired = round.log_ratios.find(metric.name);
  rounds.test.Add(metric.Sign() * (paired != round.log_ratios.end()
                                       ? paired->second
                                       : std::log(next.front() / base.front())));
}

std::vector<CaseVerdict> CaseJudge::Rows() const {
  if (finding_) return {*finding_};
  std::vector<CaseVerdict> rows(metrics_.size());
  std::ranges::transform(metrics_, rows.begin(), [&](const auto& rounds) { return RowOf(rounds); });
  if (rows.empty()) {
    rows.push_back({.name = pairing_->name,
                    .metric = rules_->MetricsOf({}, {}).front(),
                    .status = Status::kUndecided,
                    .reason = "the gate ended before it was measured"});
  }
  for (CaseVerdict& row : rows) {
    if (row.status == Status::kUndecided && base_failure_) {
      row.reason += "; the base dropped out: " + *base_failure_;
    }
  }
  return rows;
}

std::vector<double> CaseJudge::Slowdowns() const {
  return metrics_.empty() ? std::vector<double>{} : metrics_.front().test.slowdowns();
}

CaseVerdict CaseJudge::RowOf(const MetricRounds& rounds) const {
  CaseVerdict row = rounds.row;
  if (!rounds.has_ratio) return row;
  const SignTest& test = rounds.test;
  Conclude(test.decision(), Median(test.slowdowns()), test.MedianInterval(), pairing_->policy, row);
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
