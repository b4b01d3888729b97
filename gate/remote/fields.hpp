#pragma once

#include "gate/live/live_gate.hpp"
#include "gate/remote/wire.hpp"
#include "gate/tune/race.hpp"

// How clgate's own types cross to another process.
namespace clgate::wire {

inline constexpr std::tuple kLastEnumerators{
    Status::kSkipped, Cause::Kind::kUnknown, Problem::Kind::kMistake, Outcome::kFailed,
    Unit::kNone,      Direction::kHigher,    IdenticalCases::kTimed,  Placing::kSkipped};

template <typename T>
struct Last {
  static constexpr T kValue = std::get<T>(kLastEnumerators);
};

template <>
struct StandIn<std::filesystem::path> {
  static std::string From(const std::filesystem::path& path) { return path; }
  static std::filesystem::path To(const std::string& text) { return text; }
};
template <>
struct StandIn<Seconds> {
  static double From(Seconds time) { return time.count(); }
  static Seconds To(double count) { return Seconds(count); }
};
template <>
struct StandIn<PrivateText> {
  static std::string From(const PrivateText& text) { return text.ForTerminal(); }
  static PrivateText To(const std::string& text) { return PrivateText(text); }
};
template <>
struct StandIn<Pattern> {
  static std::string From(const Pattern& pattern) { return pattern.text(); }
  static Pattern To(const std::string& text) { return Pattern(text); }
};
template <>
struct StandIn<Filter> {
  static std::string From(const Filter& filter) { return filter.text(); }
  static Filter To(const std::string& text) { return Filter(text); }
};
template <>
struct StandIn<PrintedFigure> {
  static std::string From(const PrintedFigure& figure) { return figure.text(); }
  static PrintedFigure To(const std::string& text) { return PrintedFigure::Parse(text); }
};
template <>
struct StandIn<Shard> {
  static std::string From(const Shard& shard) { return shard.Text(); }
  static Shard To(const std::string& text) { return Shard::Parse(text); }
};

// What the user asks.
CLGATE_FIELDS(Metric, name, unit, better, is_from_device_timer, least_samples);
CLGATE_FIELDS(Policy::Rule, cases, threshold, ignore, removed, changed, loosened, is_new, slower,
              tolerance, types);
CLGATE_FIELDS(Policy::Rename, family, was);
CLGATE_FIELDS(Policy::CaseRename, now, was);
CLGATE_FIELDS(Policy, threshold, least_coverage, tolerance, metrics, figures, filter, rules,
              renames, case_renames, config_hash, notes);
CLGATE_FIELDS(RecordOptions, most_bytes, timeout, runs_twice, keeps_transfers, shares_streams,
              foretells_gate, prepare, figures);
CLGATE_FIELDS(LiveOptions, budget, is_budget_given, leaves_threads_free);
CLGATE_FIELDS(CaseSet, names, is_all_others);
CLGATE_FIELDS(PlanOptions, allow_other_device, identical_cases, fails_fast, shard, sources,
              is_of_baseline, parts, cases);

CLGATE_SOME_FIELDS(GateOptions, static_cast<LiveOptions&>(whole), static_cast<PlanOptions&>(whole),
                   whole.keep, whole.trace);
CLGATE_SOME_FIELDS(RaceOptions, static_cast<LiveOptions&>(whole), whole.threshold, whole.filter,
                   whole.axes);
// As it is before any process of it has run.
CLGATE_SOME_FIELDS(Suite, whole.program, whole.arguments, whole.environment, whole.folder,
                   whole.workloads, whole.record, whole.samples_briefly, whole.start.is_stored,
                   whole.project_root, whole.project_files);

// What a suite says.
CLGATE_FIELDS(Setup, device, device_type, board, model_id, other_devices, cpu_model, platform,
              driver, driver_hash, driver_library, libraries, clock, clock_fault, cache, seed,
              has_spacer, environment, environment_values, executable, benchmark_version, arguments,
              workloads, date, commit, is_dirty, coverage, uncovered, result_hash);
CLGATE_FIELDS(Problem, kind, detail, is_against_base, is_unwritten, has_implied_check,
              passing_relative, passing_absolute, untyped_buffer, passing_type, log);
CLGATE_FIELDS(WorkFacts::Input, bytes, hash);
CLGATE_FIELDS(WorkFacts, amounts, inputs, outputs);
CLGATE_FIELDS(CheckExtent, elements, tolerance);
CLGATE_FIELDS(KernelFacts, name, launches, shape, resources, options, arguments, program,
              instructions);
CLGATE_FIELDS(CaseFacts, outcome, message, checked, needs_base, fingerprint, timed_by, work, check,
              output_hash, recorded_output, warning, leaves_poison, check_change, throttling,
              kernels, has_transfers, has_implied_check, problem);
CLGATE_FIELDS(LoadedFiles, is_known, libraries, data, programs, has_ended, written, rewritten,
              absent, far_files, far_data, far_library_hashes);

CLGATE_SOME_FIELDS(Observation, static_cast<CaseFacts&>(whole), whole.figures);

// A verdict.
CLGATE_FIELDS(Interval, low, high);
CLGATE_FIELDS(Cause, kind, text, in_full);
CLGATE_FIELDS(RedactedText, published, in_full);
CLGATE_FIELDS(Comments, why, rerun, accept, entry);
CLGATE_FIELDS(CaseVerdict::Acceptance, changed, successor, loosened, slower);
CLGATE_FIELDS(CaseVerdict, name, metric, status, reason, checked, base, next, change, interval,
              rounds, device, threshold, was, lacks_base, share, is_identical, comments, problem,
              later_launch, acceptance);
CLGATE_FIELDS(Comparison, base_code, new_code, is_of_sources, selection, config);
CLGATE_FIELDS(TimelineView::Lane, name, base, next);
CLGATE_FIELDS(TimelineView, title, span_ns, lanes);
CLGATE_FIELDS(Findings, base, next, method, threshold, metrics, shard, comparison, cases, notes,
              faults, timelines);

// A plan, and its rounds.
CLGATE_FIELDS(CasePolicy, threshold, is_ignored, may_be_removed, may_be_changed, may_be_loosened,
              is_new, may_be_slower, tolerance, types);
CLGATE_FIELDS(ListedCase, name, run_name, ordinal);
CLGATE_FIELDS(LaunchFinding, reason, status, is_identical, problem);
CLGATE_FIELDS(Pairing, name, policy, base, next, likely_rename, needs_rounds, is_identical,
              is_aligned, is_summed, is_judged_by_total, finding, share, program_metrics);
CLGATE_FIELDS(Summand, pairing, base_weight, new_weight, recorded_ns);
CLGATE_FIELDS(PlannedCount, pairing, base, next);
CLGATE_FIELDS(PlannedResult, pairing, bytes, is_host_fault);
CLGATE_FIELDS(ProgramPlan, summands, lost_launch, counts, result, is_timed, untimed);
CLGATE_FIELDS(GatePlan, heading, cases, program, tests, is_part, in_turns, runs_identical_cases,
              fails_fast);
CLGATE_FIELDS(ThrottledTurns, dropped, kept);
CLGATE_FIELDS(CaseRound, base, next, log_ratios, is_cut_short, is_by_cpu_time, throttled_turns,
              error_of_work, transfers_follow_clock);
CLGATE_FIELDS(RoundsSummary, time, rounds_within_budget, time_of_round, time_to_fail, program_runs,
              is_program_clocked, loaded, is_same_code);
CLGATE_FIELDS(CaseEvidence, base, next);

// As the rounds leave it, before any inspection.
CLGATE_SOME_FIELDS(SideEvidence, whole.kernels, whole.kernel_ns);

CLGATE_FIELDS(TunedCase, name, placing, reason, time_ns, change, interval, rounds);
CLGATE_FIELDS(TunedSize, name, cases);
CLGATE_FIELDS(Tuning, setup, threshold, rounds, seconds, sizes);

}  // namespace clgate::wire
