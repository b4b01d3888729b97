#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/model/policy.hpp"
#include "gate/model/timeline_view.hpp"
#include "gate/results/setup.hpp"
#include "gate/statistics/decision.hpp"
#include "protocol/exit_code.hpp"
#include "protocol/problem.hpp"
#include "protocol/selection.hpp"

namespace clgate {

// Worst first.
enum class Status {
  kBroken,
  kMissing,
  kChanged,
  kSlower,
  kUndecided,
  kAccepted,
  kFaster,
  kSame,
  kFixed,
  kAdded,
  kSkipped,
};

std::string_view NameOf(Status status);
std::optional<Status> StatusNamed(std::string_view name);
ExitCode CountsAs(Status status);

// "pass", "regression", "undecided" or "broken".
std::string_view VerdictName(ExitCode code);

// One thing that was measured or read, and that may be why a case is slower.
struct Cause {
  // Most telling first. docs/why.md has their names.
  enum class Kind {
    kKernel,
    kLaunches,
    kDriver,
    kOptions,
    kSpill,
    kPrivateMemory,
    kDoubles,
    kVectorization,
    kShape,
    kLocalMemory,
    kArguments,
    kSource,
    kInstructions,
    kRegisters,
    kCodeSize,
    // Of a whole program.
    kKernels,
    kTransfers,
    kCopies,
    kOverlap,
    kQueues,
    kHost,
    kWaits,
    kCalls,
    kAllocations,
    kBuilds,
    kStart,
    kEnd,
    kCallSite,
    // Of either.
    kNothing,
    kUnknown,
  };

  Kind kind;
  std::string text;
  PrivateText in_full = {};  // where the text leaves out a program's own values
};

std::string_view NameOf(Cause::Kind kind);
std::optional<Cause::Kind> CauseKindNamed(std::string_view name);

// What explains a case's verdict or advises on it, and takes no part in it.
struct Comments {
  std::vector<Cause> why = {};  // the case is slower
  RedactedText rerun = {};      // a command, for a case that did not pass
  RedactedText accept = {};     // how to let it pass
  std::string entry = {};       // of "accept" in the config, as JSON, by which it would pass
};

// One metric of one case.
struct CaseVerdict {
  std::string name;
  Metric metric;
  Status status = Status::kBroken;
  std::string reason = {};
  bool checked = false;
  std::optional<double> base = {};
  std::optional<double> next = {};
  std::optional<double> change = {};      // new / base - 1
  std::optional<Interval> interval = {};  // of the change
  size_t rounds = 0;                      // of a live gate
  std::string device = {};                // where a verdict is merged from several
  double threshold = 0;                   // that applied to it
  std::string was = {};                   // its name in the base, where that is another
  bool lacks_base = false;                // its output went unchecked for want of a base
  std::optional<double> share = {};       // of a recorded program's time
  bool is_identical = false;              // on both sides, by proof; it has figures if it was run
  Comments comments = {};

  std::optional<Problem> problem = {};  // of the side that has failed
  std::string later_launch = {};        // of a recorded kernel: the case that its figures are from

  // The entry of "accept" that would let it on, apart from a slowdown, which its status tells.
  struct Acceptance {
    bool changed = false;
    std::string successor = {};  // that may be this case, which is missing, under a new name
    bool loosened = false;
    bool slower = false;  // it may be, and was left undecided since the program has failed
  } acceptance = {};

  // The change as a logarithm that is above 0 when the case got worse.
  double Slowdown() const;

  bool passes() const { return CountsAs(status) == ExitCode::kPass; }
  bool is_broken() const { return CountsAs(status) == ExitCode::kBroken; }
  const std::string& measured_case() const { return later_launch.empty() ? name : later_launch; }
  bool IsWorseThan(const CaseVerdict& other) const;
};

// What a live gate compared, so that shards can be seen to belong together. "" is unknown.
struct Comparison {
  std::string base_code = {}, new_code = {};  // hashes of the suites, or of their sources
  bool is_of_sources = false;                 // which are the same on every machine
  std::string selection = {};
  std::string config = {};
};

// What a judge has found so far.
struct Findings {
  Setup base;
  Setup next;
  std::string method = {};  // how the cases were judged, and what that cannot promise
  double threshold = 0;
  std::vector<Metric> metrics = {};  // those asked for; none means the default
  Shard shard = {};
  Comparison comparison = {};
  std::vector<CaseVerdict> cases = {};
  std::vector<std::string> notes = {};
  std::vector<std::string> faults = {};  // of no single case; any one makes the verdict broken
  std::vector<TimelineView> timelines = {};

  ExitCode Code() const;

  // Whether --undecided warn may pass it: that excuses a noisy machine, and no unchecked output.
  bool IsOnlyUndecidedInTime() const;

  // The worst of the cases that `counts`, or null.
  const CaseVerdict* Worst(const std::function<bool(const CaseVerdict&)>& counts) const;

  // Whether the case stands for a recorded program as a whole.
  bool IsTotal(const CaseVerdict& row) const;

  // Adds a fault when no case was compared, or none on a metric that was asked for.
  void RequireSomethingCompared();

  // Adds the fault for a filter or family that selects nothing.
  void FaultUnmatched(const std::string& expression);

  // Of the first metric, over the cases that have a change and are no totals.
  std::optional<double> GeomeanChange() const;
};

// The findings that need no case. Throws UsageError for another device, unless that is allowed.
// A program whose time and result are `judged_whole` needs no replays, unless the user asks.
Findings CompareSetups(const Setup& base, const Setup& next, const Policy& policy,
                       bool allow_other_device, bool judged_whole = false);

struct Commentary {
  std::vector<std::string> notes = {};
  std::function<void(const CaseVerdict&, Comments&)> on_case = {};
  std::string method = {};  // "" keeps the judge's
  std::vector<TimelineView> timelines = {};
};

// A judge's answer. Nothing can change its statuses, figures or faults. The worst case is first,
// but a recorded program has its totals first, and then its launches by their share.
class Verdict {
 public:
  explicit Verdict(Findings findings);

  const Findings& operator*() const { return findings_; }
  const Findings* operator->() const { return &findings_; }
  Verdict With(const Commentary& commentary) const;

 private:
  Findings findings_;
};

}  // namespace clgate
