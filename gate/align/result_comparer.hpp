#pragma once

#include "gate/align/compared_runs.hpp"
#include "gate/align/result.hpp"
#include "gate/align/result_matcher.hpp"
#include "gate/align/result_text.hpp"
#include "gate/recording/program_output.hpp"

namespace clgate {

// Settles each of the base's downloads in the strictest way that fits it, until one cannot be.
class ResultComparer {
 public:
  // What the calls leave open.
  struct Reading {
    UploadOrder order = UploadOrder::kByTime;
    bool ignores_positions = false;  // of downloads that are fetched alike
    bool has_open_end = false;       // chance or the clock decides how far a run gets
  };

  ResultComparer(const Recording& base, const Recording& next, const Policy& policy,
                 const Circumstances& circumstances, Reading reading);

  // Call it once.
  ResultComparison Run();

  const ComparedRuns& runs() const { return runs_; }
  bool is_by_position() const { return matcher_.rules().is_by_position; }
  // As far as it tells anything of the result.
  OutputMatch CompareOutput() const;

 private:
  using Failure = std::optional<LaunchFinding>;

  void SettleUnwanted();
  Failure CompareDownloads();
  bool SettleAsChaotic(const Downloads& wanted, const Mismatch& mismatch);
  Failure CompareVarying();
  Failure CompareAgreedOutputs();
  Failure CheckLaterDownloads();
  Failure CheckHost() const;
  Failure CheckUnwritten();
  Failure CheckEditedKernels() const;

  // The base's downloads that are settled in one of these ways.
  Downloads Those(std::initializer_list<Settled> ways) const;
  void NoteUsed(const DownloadMatch& match);
  void Settle(const Downloads& downloads, Settled way);
  bool IsSteady(const Download& download) const;
  bool IsPastCommonEnd(const Download& download) const;
  bool IsOfAcceptedKernel(const Mismatch& mismatch) const;
  double ToleranceOfReplays() const;
  std::optional<Mismatch> MatchData(const Downloads& wanted, const Downloads& given, Settled way);
  DownloadMatch MatchFlow(const Downloads& wanted) const;

  LaunchFinding Differs(const Mismatch& mismatch, const std::string& lead = "");
  LaunchFinding DiffersInData(const Mismatch& mismatch, const Downloads& wanted,
                              const Downloads& given, const std::string& lead = "");

  Reading reading_;
  ComparedRuns runs_;
  const Dataflow& base_ = runs_.base();
  const Dataflow& next_ = runs_.next();
  std::vector<bool> reaches_host_ = base_.UsesBehind(base_.downloads());
  ResultMatcher matcher_;

  std::vector<Settled> settled_;  // by position
  Downloads given_;               // by the new side, with the digests of a replay that has matched
  MatchedSteps used_steps_;       // of those
  double widest_tolerance_ = 0;   // that a match has needed
  bool is_host_fault_ = false;
};

}  // namespace clgate
