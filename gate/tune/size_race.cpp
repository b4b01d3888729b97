#include "gate/tune/size_race.hpp"

#include <algorithm>
#include <cmath>

#include "gate/measure/turn_limit.hpp"
#include "gate/model/plan.hpp"
#include "gate/suites/affinity.hpp"
#include "io/quantile.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Seconds kSliceTime{0.0002};
// Shared by the winners of a size.
constexpr Seconds kConfirmingTime{0.1};
// Other programs only add time, and they need not add alike to two configurations.
constexpr double kQuietShare = 0.25;

std::vector<size_t> FastestFirst(const std::vector<Entrant>& entrants) {
  std::vector<size_t> racing;
  for (size_t i = 0; i < entrants.size(); ++i) {
    if (entrants[i].is_racing()) racing.push_back(i);
  }
  std::ranges::stable_sort(racing, {}, [&](size_t i) { return entrants[i].time_ns; });
  return racing;
}

// Each worker's time. Nothing if one of them fails.
std::optional<BothSides<double>> TakeTurns(BothSides<Worker*> workers, const TurnLimit& limit,
                                           RoundTerms& terms) {
  const Clock::time_point start = Clock::now();
  const CpuPins pins(BothSides<pid_t>{workers[0]->process_id(), workers[1]->process_id()},
                     terms.pins);
  BothSides<std::vector<double>> times;
  std::vector<double> ratios;
  while (!limit.IsReached(ratios, Clock::now() - start)) {
    for (const size_t side : {0U, 1U}) {
      const double last_ns = times.at(side).empty() ? INFINITY : times.at(side).back();
      workers.at(side)->Ask(worker::Slice{kSliceTime, DiscardedLaunches(last_ns, terms.random)});
      if (!workers.at(side)->is_running()) return std::nullopt;
      times.at(side).push_back(workers.at(side)->last_slice().figures.at(counters::kMedian));
    }
    if (ratios.empty()) pins.PinBusiestThreads();
    ratios.push_back(std::log(times[1].back() / times[0].back()));
  }
  return {{Quantile(times[0], kQuietShare), Quantile(times[1], kQuietShare)}};
}

}  // namespace

SizeRace::SizeRace(Field field, double threshold)
    : field_(std::move(field)), standings_(FastestFirst(field_.entrants), threshold) {}

void SizeRace::RunRound(Worker& pacer, Worker& challenger, RoundTerms& terms) {
  std::vector<size_t> open = standings_.Open();
  if (open.empty()) return;
  const size_t leader = standings_.leader();
  Standings::Round round = {{leader, 0}};
  std::ranges::shuffle(open, terms.random);
  std::ranges::shuffle(terms.pins.cpus, terms.random);
  Prepare(pacer, leader);
  for (const size_t next : open) {
    if (!pacer.is_running() || Clock::now() >= terms.deadline) break;
    Prepare(challenger, next);
    if (!Follow(challenger, next)) continue;
    // The further behind it has been, the less exact this round need be.
    const TurnLimit limit(std::max(terms.threshold, standings_.Of(next).slowdown), Seconds::zero());
    if (const auto times = TakeTurns({&pacer, &challenger}, limit, terms)) {
      round[next] = std::log((*times)[1] / (*times)[0]);
      times_ns_[leader].push_back((*times)[0]);
      times_ns_[next].push_back((*times)[1]);
    }
    Follow(challenger, next);
  }
  Follow(pacer, leader);
  standings_.Add(std::move(round));
}

bool SizeRace::ConfirmWinners(Worker& worker) {
  std::vector<size_t> winners;
  for (size_t i = 0; i < field_.entrants.size(); ++i) {
    if (field_.entrants[i].is_racing() && standings_.Of(i).placing <= Placing::kTied)
      winners.push_back(i);
  }
  bool have_passed = true;
  for (const size_t next : winners) {
    if (!confirmed_.insert(next).second ||
        field_.entrants[next].Try(worker, kConfirmingTime / winners.size()))
      continue;
    standings_.Remove(next);
    have_passed = false;
  }
  return have_passed;
}

TunedSize SizeRace::Result() const {
  const bool is_settled = OpenCount() == 0;
  TunedSize size{field_.name, {}};
  for (size_t i = 0; i < field_.entrants.size(); ++i) {
    TunedCase& tuned = size.cases.emplace_back(field_.entrants[i]);
    if (!tuned.is_racing()) {
      tuned.time_ns.reset();
      continue;
    }
    const auto [placing, slowdown, interval, rounds, is_proven] = standings_.Of(i);
    // One that is still open may yet be faster than the leader.
    tuned.placing = is_settled || placing == Placing::kSlower ? placing : Placing::kUndecided;
    tuned.rounds = rounds;
    if (!is_proven) tuned.reason = "by its median; the noise was too large to prove it";
    if (placing == Placing::kBest && rounds == 0 && is_settled) {
      tuned.reason = "it had no rival left, so it was not raced";
    } else if (placing == Placing::kBest && field_.entrants[i].facts.needs_base) {
      tuned.reason = "no check has a right answer for this size, so its output rests on a majority";
    }
    if (rounds == 0) continue;
    tuned.change = std::expm1(slowdown);
    // It follows the change, so that the two agree.
    const auto lead = times_ns_.find(standings_.leader());
    if (lead != times_ns_.end())
      tuned.time_ns = Quantile(lead->second, kQuietShare) * std::exp(slowdown);
    if (interval) tuned.interval = {std::expm1(interval->low), std::expm1(interval->high)};
  }
  std::ranges::stable_sort(size.cases, {}, [](const TunedCase& tuned) {
    return std::pair{tuned.placing, tuned.change.value_or(INFINITY)};
  });
  return size;
}

void SizeRace::Prepare(Worker& worker, size_t configuration) const {
  worker.Begin(/*has_case=*/true);
  worker.Ask(worker::Prepare{field_.entrants[configuration].run_name, {}, /*is_repeat=*/true});
}

bool SizeRace::Follow(const Worker& worker, size_t configuration) {
  if (field_.entrants[configuration].Follow(worker)) return true;
  standings_.Remove(configuration);
  return false;
}

}  // namespace clgate
