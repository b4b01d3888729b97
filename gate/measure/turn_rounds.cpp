#include "gate/measure/turn_rounds.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>
#include <utility>

#include "gate/measure/buffer_names.hpp"
#include "gate/measure/turns.hpp"
#include "gate/model/ticks.hpp"
#include "gate/model/work.hpp"
#include "gate/statistics/sign_test.hpp"
#include "gate/suites/scheduling.hpp"
#include "io/error.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// A slice is mostly one timed iteration: the sooner the sides follow each other, the more of the
// noise they share. It is longer where waiting for a CPU makes turns dear, and where a round needs
// many samples.
constexpr double kSliceShareOfTurn = 1.0 / 8;
// Beside a launch of microseconds, most of a turn goes into handing over, and one launch says
// little.
constexpr double kShortLaunchNs = 2e4, kSliceShareForShortLaunch = 0.3;
constexpr Seconds kLongSliceTime{0.0003};
// Below this, waking the driver's threads is too large a part of their CPU time.
constexpr double kLeastNsForCpuTime = 2e5;
// A ninth more for checking further launches makes a tenth of the whole.
constexpr double kCheckTimePerOtherTime = 1.0 / 9;
// Shared by the cases of each early round, so that a small suite shows a rare race too.
constexpr Seconds kLeastCheckTime{0.05};
// The forecast is first consulted after this many cases.
constexpr size_t kCasesForForecast = 16;
// To learn whether the base passes its own check, when the new side has failed that.
constexpr Seconds kBaseRecheckTime{0.3};

}  // namespace

void TurnRounds::Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
                         const Receiver& receive) {
  const Clock::time_point start = Clock::now();
  // What a decided case has exported is needed no longer.
  const std::set<const Pairing*> open(cases.begin(), cases.end());
  for (auto& [pairing, notes] : notes_) {
    if (!open.contains(pairing) && notes.exported) notes.checked_base.reset();
    if (!notes.checked_base) notes.exported.reset();
  }
  workers_ = std::make_unique<WorkerPair>(sides(), order);
  // A GPU's workers take long to start and to end, and the last few cases bear all of that.
  const Seconds start_time = Clock::now() - start;
  forecast().NoteStart(start_time);
  const Seconds least_check_time =
      rounds_begun() <= kFewestRoundsToPass ? kLeastCheckTime : Seconds::zero();
  for (size_t done = 0; done < cases.size() && TimeLeft() > Seconds::zero(); ++done) {
    if (done >= kCasesForForecast && std::has_single_bit(done) && IsHopeless()) {
      GiveUp();
      break;
    }
    const Pairing& pairing = *cases[done];
    receive(pairing,
            MeasureCase(pairing, start_time / cases.size(), least_check_time / cases.size()));
  }
  workers_->Kill();
}

CaseRound TurnRounds::MeasureCase(const Pairing& pairing, Seconds share_of_start,
                                  Seconds least_check_time) {
  const Clock::time_point start = Clock::now();
  const Worker& base = workers_->base();
  Worker& next = workers_->next();
  CaseNotes& notes = notes_[&pairing];
  const bool may_overlap = notes.may_overlap;
  const bool is_repeat = notes.checked_base.has_value();
  PrepareAlike(pairing, notes);
  if (!pairing.policy.may_be_changed && !pairing.is_aligned && !is_repeat) ExportFromBase(notes);
  if (notes.exported)
    next.Ask(worker::Expect{notes.exported->path(), pairing.policy.may_be_loosened});

  const Clock::time_point turns_start = Clock::now();
  const Seconds preparing = turns_start - start;
  if (notes.rounds == 1 || preparing < notes.least_preparing) notes.least_preparing = preparing;
  CaseRound round;
  const bool is_alone = !pairing.base || !pairing.next;
  if (is_alone ? pairing.is_summed : workers_->are_both_running() && !pairing.policy.is_ignored) {
    TakeTurns(TurnLimit(pairing.policy.threshold, share_of_start + notes.least_preparing,
                        TurnLimit::Pairs::kOfNearbyTurns),
              notes, round);
  } else {
    TakeOneTurn({kLongSliceTime});  // for the figure and the second check of a lone side
  }
  const Seconds turns_time = Clock::now() - turns_start;
  const Seconds check_time = kCheckTimePerOtherTime * (Clock::now() - start + share_of_start);
  // A workload's own counter may be timed on the host, at the finish.
  Finish(notes, std::max(check_time, least_check_time), may_overlap && AreTimedBySlices(round));
  if (next.observation() && next.observation()->problem.is_against_base) {
    notes.checked_base.reset();
    RecheckBase(pairing);
  }
  round.base = base.observation();
  round.next = next.observation();
  NoteChecks(round, notes);
  ++notes.rounds;

  const Seconds time = Clock::now() - start;
  if (round.next && round.next->outcome == Outcome::kFailed) {
    // A hang must not use up the other cases' time. Each case can fail only once.
    ExtendBudget(time);
  } else {
    // Any other case may well be settled by its first round.
    const bool goes_on = workers_->are_both_running() && !pairing.policy.is_ignored &&
                         ChangeOfWork(*round.base, *round.next).empty();
    const Seconds recurring = notes.rounds > 1 ? time : turns_time;
    forecast().NoteCase(pairing, time, goes_on ? recurring : Seconds::zero());
  }
  return round;
}

void TurnRounds::PrepareAlike(const Pairing& pairing, CaseNotes& notes) {
  const Worker& base = workers_->base();
  Worker& next = workers_->next();
  // Not at once at first: the sides share the driver's kernel cache, and PoCL's fails builds that
  // meet.
  workers_->Prepare(pairing, {"", notes.base_names, notes.checked_base.has_value()},
                    notes.may_overlap);
  if (!workers_->are_both_running()) return;
  notes.may_overlap = base.prepared().may_overlap && next.prepared().may_overlap;
  worker::BaseNames names = MatchBuffers(base.prepared().buffers, next.prepared().buffers);
  if (names == notes.base_names) return;
  notes.base_names = std::move(names);
  next.Ask(worker::Prepare{pairing.next->run_name, notes.base_names});
}

void TurnRounds::ExportFromBase(CaseNotes& notes) {
  Worker& base = workers_->base();
  const Worker& next = workers_->next();
  if (!workers_->are_both_running() || !base.prepared().exchanges_buffers ||
      !next.prepared().exchanges_buffers || !HasSameInputs(base.prepared(), next.prepared())) {
    return;
  }
  std::vector<std::string> buffers;
  for (const std::string& buffer : next.prepared().wanted_from_base)
    buffers.push_back(worker::BaseNameOf(buffer, notes.base_names));
  notes.exported = std::make_unique<TemporaryFolder>();
  base.Ask(worker::Export{notes.exported->path(), buffers});
  // A base that fails costs only the round, and this must not go unchecked so quietly.
  if (!base.is_running())
    throw Error("the base could not give its output: " + base.observation()->message,
                base.observation()->problem.log);
}

bool TurnRounds::AreTimedBySlices(const CaseRound& round) const {
  return std::ranges::all_of(
      metrics_, [&](const Metric& metric) { return round.log_ratios.contains(metric.name); });
}

void TurnRounds::Finish(const CaseNotes& notes, Seconds check_time, bool may_overlap) {
  worker::Finish for_base{.metrics = {}, .skips_check = notes.checked_base.has_value()};
  for (const Metric& metric : metrics_) for_base.metrics.push_back(metric.name);
  workers_->Ask({for_base, worker::Finish{for_base.metrics, check_time}}, may_overlap);
}

void TurnRounds::NoteChecks(CaseRound& round, CaseNotes& notes) {
  if (notes.checked_base) {
    if (round.base && round.base->is_measured())
      *round.base = {*notes.checked_base, round.base->figures};
    return;
  }
  const bool may_repeat = workers_->are_both_running();
  if (may_repeat && notes.exported) {
    const std::vector<uint64_t>& outputs = round.base->work.outputs;
    // An output that was changed in place is among the inputs.
    exported_bytes_ += std::reduce(outputs.begin(), outputs.end());
    for (const WorkFacts::Input& input : round.base->work.inputs) exported_bytes_ += input.bytes;
  }
  if (may_repeat && (!notes.exported || HasRoomFor(exported_bytes_, notes.exported->path()))) {
    notes.checked_base = *round.base;
  } else {
    notes.exported.reset();
  }
}

// The new side has failed the base's check. The fault may be that the base's output varies.
void TurnRounds::RecheckBase(const Pairing& pairing) {
  Worker& base = workers_->base();
  base.Ask(worker::Prepare{pairing.base->run_name});
  base.Ask(worker::Slice{kLongSliceTime});
  base.Ask(worker::Finish{{}, kBaseRecheckTime});
}

void TurnRounds::TakeTurns(const TurnLimit& limit, CaseNotes& notes, CaseRound& round) {
  const Clock::time_point start = Clock::now();
  Turns all, unthrottled;
  size_t throttled = 0;
  // A card that always throttles must still give an answer.
  const auto telling = [&]() -> const Turns& {
    return unthrottled.deciding().size() >= std::max<size_t>(throttled / 4, 1) ? unthrottled : all;
  };
  // A case that one side has alone is its own other side.
  const Worker& first = workers_->base().observation() ? workers_->base() : workers_->next();
  const Worker& second = workers_->next().observation() ? workers_->next() : workers_->base();
  // Drawn anew, so that no lucky or busy CPU decides every round.
  std::ranges::shuffle(pins_.cpus, random());
  // Only for the turns: threads that a case starts would inherit them.
  const BothSides<pid_t> processes{workers_->base().process_id(), workers_->next().process_id()};
  const CpuPins pins(processes, pins_);
  std::optional<BatchScheduling> batch;
  if (pins.do_threads_share_cpus()) batch.emplace(processes);
  double tick_share = 0;
  for (size_t taken = 0;; ++taken) {
    const double share =
        notes.launch_ns < kShortLaunchNs ? kSliceShareForShortLaunch : kSliceShareOfTurn;
    const Seconds length = share * (Clock::now() - start) / (taken + 1);
    const int discarded = DiscardedLaunches(notes.launch_ns, random());
    TakeOneTurn({round.is_cut_short ? std::max(length, kLongSliceTime) : length, discarded,
                 notes.launch_ns > kLeastNsForCpuTime && MayUseCpuTime()});
    if (taken == 0) pins.PinBusiestThreads();
    if (!first.is_running() || !second.is_running()) return;
    const worker::Reply& base = first.last_slice();
    const worker::Reply& next = second.last_slice();
    all.Add(base, next);
    if (base.is_throttled || next.is_throttled) {
      ++throttled;
    } else {
      unthrottled.Add(base, next);
    }
    notes.launch_ns =
        std::min(base.Figure(counters::kMedian), next.Figure(counters::kMedian)).value_or(0);
    tick_share = TickShare(base, next);

    size_t wanted = limit.SamplesForTick(tick_share);
    for (const Metric& metric : metrics_) wanted = std::max(wanted, metric.least_samples);
    round.is_cut_short = std::min(first.samples(), second.samples()) < wanted;
    if ((!round.is_cut_short && limit.IsReached(telling().deciding(), Clock::now() - start)) ||
        TimeLeft() <= Seconds::zero()) {
      break;
    }
  }
  round.throttled_turns.kept = throttled;
  // One slice has too few samples to see through a tick, so the figures of all together are judged.
  if (limit.SamplesForTick(tick_share) > 0) return;
  if (&telling() == &unthrottled) round.throttled_turns = {.dropped = throttled};
  round.log_ratios = telling().LogRatios();
  round.is_by_cpu_time = telling().is_by_cpu_time();
}

void TurnRounds::TakeOneTurn(const worker::Slice& slice) {
  workers_->Ask({slice, slice}, /*at_once=*/false);
}

// Other drivers' threads spin while they wait, and a case that the host times may sleep.
bool TurnRounds::MayUseCpuTime() const {
  const auto is_pocl = [](const Side& side) { return side.setup.is_cpu() && side.setup.is_pocl(); };
  return std::ranges::all_of(sides(), is_pocl) &&
         workers_->base().prepared().timed_by == "kernels" &&
         workers_->next().prepared().timed_by == "kernels";
}

}  // namespace clgate
