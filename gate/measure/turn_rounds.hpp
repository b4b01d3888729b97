#pragma once

#include <map>
#include <memory>
#include <vector>

#include "gate/measure/suite_rounds.hpp"
#include "gate/measure/turn_limit.hpp"
#include "gate/suites/affinity.hpp"
#include "gate/suites/worker_pair.hpp"
#include "io/file.hpp"

namespace clgate {

// Rounds for clgate suites: two workers take turns of well under a millisecond.
class TurnRounds : public SuiteRounds {
 public:
  TurnRounds(BothSides<Side> sides, Seconds budget, std::vector<Metric> metrics, PinPlan pins)
      : SuiteRounds(std::move(sides), budget),
        metrics_(std::move(metrics)),
        pins_(std::move(pins)) {}

  void AwaitProcesses() override { workers_.reset(); }

 private:
  // What the earlier rounds have shown of a case.
  struct CaseNotes {
    size_t rounds = 0;
    bool may_overlap = false;    // both sides can prepare it at once
    Seconds least_preparing{0};  // after the first round, which holds the builds
    double launch_ns = 0;        // of the quicker side
    worker::BaseNames base_names;
    // Once both sides have passed their checks, the base's facts and what it has exported. Later
    // rounds then check the new side alone, after its turns.
    std::optional<CaseFacts> checked_base;
    std::unique_ptr<TemporaryFolder> exported;
  };

  void Measure(std::span<const Pairing* const> cases, BothSides<size_t> order,
               const Receiver& receive) override;
  CaseRound MeasureCase(const Pairing& pairing, Seconds share_of_start, Seconds least_check_time);
  void PrepareAlike(const Pairing& pairing, CaseNotes& notes);
  void ExportFromBase(CaseNotes& notes);
  void Finish(const CaseNotes& notes, Seconds check_time, bool may_overlap);
  void NoteChecks(CaseRound& round, CaseNotes& notes);
  void RecheckBase(const Pairing& pairing);
  void TakeTurns(const TurnLimit& limit, CaseNotes& notes, CaseRound& round);
  void TakeOneTurn(const worker::Slice& slice);
  bool AreTimedBySlices(const CaseRound& round) const;
  bool MayUseCpuTime() const;

  std::vector<Metric> metrics_;
  PinPlan pins_;
  std::map<const Pairing*, CaseNotes> notes_;
  uint64_t exported_bytes_ = 0;          // at most, of all that was meant to be kept
  std::unique_ptr<WorkerPair> workers_;  // between rounds, those of the last, already killed
};

}  // namespace clgate
