#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gate/live/turn_limit.hpp"
#include "gate/live/worker_pair.hpp"

namespace clgate {

// Rounds for clgate suites: two workers take turns of well under a millisecond.
class TurnRounds : public SuiteRounds {
 public:
  // The turns are held to `cpus`. None leaves the threads free. The gate has taken `spent` of its
  // budget already.
  TurnRounds(BothSides<Side> sides, Seconds budget, Seconds spent, std::vector<Metric> metrics,
             std::vector<size_t> cpus)
      : SuiteRounds(std::move(sides), budget - spent),
        metrics_(std::move(metrics)),
        cpus_(std::move(cpus)),
        time_before_rounds_(spent) {}

 private:
  // What the earlier rounds have shown of a case.
  struct CaseNotes {
    bool may_overlap = false;  // both sides can prepare it at once
    bool has_long_launches = false;
    worker::BaseNames base_names;
  };

  void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
               const Receiver& receive) override;
  CaseRound MeasureCase(const Pairing& pairing, Seconds share_of_start, Seconds share_of_pause);
  void PrepareAlike(const Pairing& pairing, CaseNotes& notes);
  void CheckAgainstBase(const worker::BaseNames& base_names, bool is_loosened);
  void Finish(const CaseRound& round, Seconds check_time, bool may_overlap);
  void RecheckBase(const Pairing& pairing);
  void TakeTurns(const TurnLimit& limit, CaseNotes& notes, CaseRound& round);
  void TakeOneTurn(int discarded_launches);

  std::vector<Metric> metrics_;
  std::vector<size_t> cpus_;
  Seconds time_before_rounds_;  // until the first round has counted it
  std::map<const Pairing*, CaseNotes> notes_;
  std::unique_ptr<WorkerPair> workers_;  // between rounds, those of the last, already killed
};

}  // namespace clgate
