#include <algorithm>
#include <cmath>

#include "gate/live/player.hpp"
#include "gate/live/round.hpp"
#include "gate/live/turn_limit.hpp"
#include "gate/suites/affinity.hpp"
#include "io/file.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// Short, so that both sides of a turn meet the machine in the same mood.
constexpr Seconds kSliceTime{0.0003};
// A launch this long hides what the pause before it cost, and is too dear to throw away.
constexpr double kLongLaunchNs = 1e6;

class Round {
 public:
  Round(Match& match, size_t cases)
      : match_(match),
        order_(match.Toss()),
        players_{Player(match.suites[0]), Player(match.suites[1])} {
    const Clock::time_point start = Clock::now();
    StartPlayers();
    match_.dying.clear();
    // A GPU's workers take long to start and to end, and the last few cases bear all of that.
    share_of_start_ = (Clock::now() - start) / cases;
  }

  void Play(Contest& contest) {
    const Clock::time_point start = Clock::now();
    StartPlayers();
    const Pairing& pairing = contest.pairing();
    players_[0].TakeUp(pairing.base);
    players_[1].TakeUp(pairing.next);
    Habits& habits = match_.habits[pairing.name];
    // Not at first: the sides share the driver's kernel cache, and PoCL's fails builds that meet.
    const bool at_once = habits.may_overlap;
    Ask({{"do", worker::kPrepare}}, at_once);
    if (std::ranges::all_of(players_, &Player::MayOverlap)) habits.may_overlap = true;
    if (!pairing.policy.may_be_changed) CheckAgainstBase();

    Encounter encounter = SoFar(pairing);
    if (contest.IsComparable(encounter)) {
      TakeTurns(TurnLimit(pairing.policy.threshold, share_of_start_), habits, encounter);
    } else {
      Slice(/*discard_first=*/false);  // for the figure and the second check of a lone side
    }
    // A workload's own counter may be timed on the host, at the finish.
    Ask({{"do", worker::kFinish}, {"metrics", match_.metrics}},
        at_once && std::ranges::all_of(match_.metrics, [&](const std::string& metric) {
          return encounter.turns.contains(metric);
        }));
    Encounter ended = SoFar(pairing);
    ended.turns = std::move(encounter.turns);
    contest.Record(ended);
    // A hang must not use up the other cases' time. Each case can fail only once.
    if (ended.next && ended.next->outcome == Outcome::kFailed)
      match_.budget += Clock::now() - start;
  }

  void End() {
    for (Player& player : players_) match_.dying.push_back(player.Kill());
  }

 private:
  void StartPlayers() {
    for (const size_t side : order_) players_[side].Start();
    for (const size_t side : order_) {
      if (const std::optional<Json> context = players_[side].Greet())
        match_.RequireSameSetup(side, *context);
    }
  }

  // For a case whose right answer is whatever the base computes.
  void CheckAgainstBase() {
    auto& [base, next] = players_;
    if (!base.WantedFromBase().is_array() || next.WantedFromBase().empty() ||
        base.Fingerprint() != next.Fingerprint()) {
      return;
    }
    const TemporaryFolder folder;
    base.Send({{"do", worker::kExport},
               {"buffers", next.WantedFromBase()},
               {"folder", folder.path().string()}});
    base.Receive();
    // A base that fails costs only the round, and this must not go unchecked so quietly.
    if (!base.IsRunning()) {
      throw std::runtime_error("the base could not give its output: " +
                               base.reply().value("error_message", ""));
    }
    next.Send({{"do", worker::kExpect}, {"folder", folder.path().string()}});
    next.Receive();
  }

  // The base's own check against a base cannot run, and still must not be dropped unnoticed.
  Encounter SoFar(const Pairing& pairing) const {
    Encounter encounter = {players_[0].Result(), players_[1].Result()};
    if (encounter.base && !pairing.policy.may_be_changed && !players_[0].WantedFromBase().empty())
      encounter.base->checked = true;
    return encounter;
  }

  void Ask(const Json& request, bool at_once) {
    for (const size_t side : order_) {
      players_[side].Send(request);
      if (!at_once) players_[side].Receive();
    }
    if (!at_once) return;
    for (const size_t side : order_) players_[side].Receive();
  }

  void Slice(bool discard_first) {
    Json request = {
        {"do", worker::kSlice}, {"seconds", kSliceTime.count()}, {"discard_first", discard_first}};
    // In a steady rhythm, every other launch of a case might never be timed.
    if (discard_first && std::ranges::all_of(players_, &Player::MayDiscardSecond))
      request[worker::kDiscardSecond] = match_.random() % 2 == 0;
    Ask(request, /*at_once=*/false);
  }

  void TakeTurns(const TurnLimit& limit, Habits& habits, Encounter& encounter) {
    const Clock::time_point start = Clock::now();
    const std::vector<double>& turns = encounter.turns[counters::kMedian];
    // Drawn anew, so that no lucky or busy CPU decides every round.
    std::ranges::shuffle(match_.cpus, match_.random);
    // Only for the turns: threads that a case starts would inherit them.
    const CpuPins pins(Sides<pid_t>{players_[0].process().id(), players_[1].process().id()},
                       match_.cpus);
    for (bool is_first = true;; is_first = false) {
      Slice(!habits.has_long_launches);
      if (is_first) pins.SeatBusiest();
      if (!players_[0].IsRunning() || !players_[1].IsRunning()) return;
      const Json& base = players_[0].reply();
      const Json& next = players_[1].reply();
      for (const auto& [metric, figure] : base.items()) {
        const double ratio = next.value(metric, 0.0) / figure.get<double>();
        if (ratio > 0 && std::isfinite(ratio)) encounter.turns[metric].push_back(std::log(ratio));
      }
      habits.has_long_launches =
          std::min(base.at(counters::kMedian), next.at(counters::kMedian)) > kLongLaunchNs;
      if (limit.IsReached(turns, Clock::now() - start) || match_.TimeLeft() <= Seconds::zero())
        return;
    }
  }

  Match& match_;
  // One coin for the round. With one for each turn, a side that goes twice running finds its data
  // still in the cache, which is noise of up to 50%.
  Sides<size_t> order_;
  Sides<Player> players_;
  Seconds share_of_start_{0};
};

}  // namespace

void PlayInTurns(Match& match, std::span<Contest* const> contests) {
  Round round(match, contests.size());
  for (Contest* contest : contests) {
    if (match.TimeLeft() > Seconds::zero()) round.Play(*contest);
  }
  round.End();
}

}  // namespace clgate
