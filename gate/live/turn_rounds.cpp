#include "gate/live/turn_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gate/live/buffer_names.hpp"
#include "gate/suites/affinity.hpp"
#include "gate/verdict/ticks.hpp"
#include "gate/verdict/work.hpp"
#include "io/file.hpp"
#include "io/quantile.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// Short, so that the machine's speed changes little within one turn.
constexpr Seconds kSliceTime{0.0003};
// A launch this long hides what the pause before it cost, and is too dear to throw away.
constexpr double kLongLaunchNs = 1e6;
// A ninth more for checking further launches makes a tenth of the whole.
constexpr double kCheckTimePerOtherTime = 1.0 / 9;
// To learn whether the base passes its own check, when the new side has failed that.
constexpr Seconds kBaseRecheckTime{0.3};

}  // namespace

void TurnRounds::Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
                         const Receiver& receive) {
  const Clock::time_point start = Clock::now();
  workers_ = std::make_unique<WorkerPair>(BothSides<const Side*>{&side(0), &side(1)}, order);
  // A GPU's workers take long to start and to end, and the last few cases bear all of that.
  const Seconds share_of_start = (Clock::now() - start) / cases.size();
  const Seconds share_of_pause =
      share_of_start + std::exchange(time_before_rounds_, {}) / cases.size();
  for (const Pairing* pairing : cases) {
    if (TimeLeft() > Seconds::zero())
      receive(*pairing, MeasureCase(*pairing, share_of_start, share_of_pause));
  }
  workers_->Kill();
}

CaseRound TurnRounds::MeasureCase(const Pairing& pairing, Seconds share_of_start,
                                  Seconds share_of_pause) {
  const Clock::time_point start = Clock::now();
  const Worker& base = workers_->base();
  const Worker& next = workers_->next();
  CaseNotes& notes = notes_[&pairing];
  const bool may_overlap = notes.may_overlap;
  PrepareAlike(pairing, notes);
  if (!pairing.policy.may_be_changed)
    CheckAgainstBase(notes.base_names, pairing.policy.may_be_loosened);

  CaseRound round;
  const bool is_alone = pairing.base == nullptr || pairing.next == nullptr;
  if (is_alone ? pairing.is_summed : workers_->are_both_running() && !pairing.policy.is_ignored) {
    TakeTurns(TurnLimit(pairing.policy.threshold, share_of_start), notes, round);
  } else {
    TakeOneTurn(/*discarded_launches=*/0);  // for the figure and the second check of a lone side
  }
  Finish(round, kCheckTimePerOtherTime * (Clock::now() - start + share_of_pause), may_overlap);
  if (next.observation() && next.observation()->fails_base_check) RecheckBase(pairing);
  round.base = base.observation();
  round.next = next.observation();
  // A hang must not use up the other cases' time. Each case can fail only once.
  if (round.next && round.next->outcome == Outcome::kFailed) ExtendBudget(Clock::now() - start);
  return round;
}

void TurnRounds::PrepareAlike(const Pairing& pairing, CaseNotes& notes) {
  const Worker& base = workers_->base();
  Worker& next = workers_->next();
  // Not at once at first: the sides share the driver's kernel cache, and PoCL's fails builds that
  // meet.
  workers_->Prepare(pairing, notes.base_names, notes.may_overlap);
  if (!workers_->are_both_running()) return;
  notes.may_overlap = base.prepared().may_overlap && next.prepared().may_overlap;
  worker::BaseNames names = MatchBuffers(base.prepared().buffers, next.prepared().buffers);
  if (names == notes.base_names) return;
  notes.base_names = std::move(names);
  next.Ask(worker::Prepare{pairing.next->run_name, notes.base_names});
}

void TurnRounds::CheckAgainstBase(const worker::BaseNames& base_names, bool is_loosened) {
  Worker& base = workers_->base();
  Worker& next = workers_->next();
  if (!workers_->are_both_running() || !base.prepared().wanted_from_base ||
      !next.prepared().wanted_from_base || !HasSameInputs(base.prepared(), next.prepared())) {
    return;
  }
  const TemporaryFolder folder;
  worker::Export request{folder.path(), {}};
  for (const std::string& buffer : *next.prepared().wanted_from_base)
    request.buffers.push_back(worker::BaseNameOf(buffer, base_names));
  const auto exchanges_checks = [&](size_t index) {
    return side(index).capabilities.contains(worker::Capability::kOwnCheck);
  };
  if (request.buffers.empty() && !(exchanges_checks(0) && exchanges_checks(1))) return;
  base.Ask(request);
  // A base that fails costs only the round, and this must not go unchecked so quietly.
  if (!base.is_running())
    throw std::runtime_error("the base could not give its output: " + base.observation()->message);
  next.Ask(worker::Expect{folder.path(), is_loosened});
}

void TurnRounds::Finish(const CaseRound& round, Seconds check_time, bool may_overlap) {
  worker::Finish for_base;
  for (const Metric& metric : metrics_) for_base.metrics.push_back(metric.name);
  const worker::Finish for_next{for_base.metrics, check_time};
  // A workload's own counter may be timed on the host, at the finish.
  const auto is_timed_already = [&](const Metric& metric) {
    return round.log_ratios.contains(metric.name);
  };
  workers_->Ask({for_base, for_next},
                may_overlap && std::ranges::all_of(metrics_, is_timed_already));
}

// The new side has failed the base's check. The fault may be that the base's output varies.
void TurnRounds::RecheckBase(const Pairing& pairing) {
  Worker& base = workers_->base();
  base.Ask(worker::Prepare{pairing.base->run_name});
  base.Ask(worker::Slice{kSliceTime});
  base.Ask(worker::Finish{{}, kBaseRecheckTime});
}

void TurnRounds::TakeTurns(const TurnLimit& limit, CaseNotes& notes, CaseRound& round) {
  const Clock::time_point start = Clock::now();
  std::map<std::string, std::vector<double>> turns;  // by metric, log(new / base) of each
  // A case that one side has alone is its own other side.
  const Worker& first = workers_->base().observation() ? workers_->base() : workers_->next();
  const Worker& second = workers_->next().observation() ? workers_->next() : workers_->base();
  // Drawn anew, so that no lucky or busy CPU decides every round.
  std::ranges::shuffle(cpus_, random());
  // Only for the turns: threads that a case starts would inherit them.
  const CpuPins pins(BothSides<pid_t>{workers_->base().process_id(), workers_->next().process_id()},
                     cpus_);
  double tick_share = 0;
  for (bool is_first = true;; is_first = false) {
    // One or two by a coin: in a steady rhythm, every other launch might never be timed.
    TakeOneTurn(notes.has_long_launches ? 0 : 1 + static_cast<int>(random()() % 2));
    if (is_first) pins.PinBusiestThreads();
    if (!first.is_running() || !second.is_running()) return;
    const Observation& base = *first.observation();
    const Observation& next = *second.observation();
    for (const auto& [metric, figure] : base.figures) {
      const double ratio = next.Figure(metric).value_or(0) / figure;
      if (ratio > 0 && std::isfinite(ratio)) turns[metric].push_back(std::log(ratio));
    }
    notes.has_long_launches =
        std::min(base.Figure(counters::kMedian), next.Figure(counters::kMedian)) > kLongLaunchNs;
    tick_share = TickShare(base, next);
    size_t wanted = limit.SamplesForTick(tick_share);
    for (const Metric& metric : metrics_) wanted = std::max(wanted, metric.least_samples);
    round.is_cut_short = std::min(first.samples(), second.samples()) < wanted;
    if ((!round.is_cut_short && limit.IsReached(turns[counters::kMedian], Clock::now() - start)) ||
        TimeLeft() <= Seconds::zero()) {
      break;
    }
  }
  // One slice has too few samples to see through a tick, so the figures of all together are judged.
  if (limit.SamplesForTick(tick_share) > 0) return;
  for (const auto& [metric, ratios] : turns) {
    if (!ratios.empty()) round.log_ratios[metric] = Median(ratios);
  }
}

void TurnRounds::TakeOneTurn(int discarded_launches) {
  const worker::Slice slice{kSliceTime, discarded_launches};
  workers_->Ask({slice, slice}, /*at_once=*/false);
}

}  // namespace clgate
