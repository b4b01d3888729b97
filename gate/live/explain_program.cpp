#include "gate/live/explain_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/timing/time_causes.hpp"
#include "gate/timing/timeline_views.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/progress.hpp"
#include "protocol/case_name.hpp"

namespace clgate {

namespace {

// A few runs show a plain slowdown. One that has taken many rounds to prove needs more.
constexpr size_t kUsualTracedRuns = 7, kMostTracedRuns = 21;
constexpr Seconds kEnoughTracing{4};
constexpr size_t kRoundsForOneTrace = 3;

struct Traced {
  Timeline timeline;
  Breakdown parts;
};

// The quickest run of each side, since noise only adds time, with the typical parts of all its
// runs.
BothSides<Traced> TraceBoth(const TraceRequest& request, size_t rounds) {
  const auto cost = [&](const Breakdown& parts) {
    const double work_ns = parts.total_ns() - parts[Part::kStart] - parts[Part::kEnd];
    return request.is_clocked ? work_ns / parts.amount : work_ns;
  };
  BothSides<Traced> best;
  BothSides<std::vector<Breakdown>> runs;
  Progress progress;
  const size_t least = std::min(rounds / kRoundsForOneTrace, kMostTracedRuns);
  const auto start = std::chrono::steady_clock::now();
  const auto needs_more = [&] {
    return std::chrono::steady_clock::now() - start < kEnoughTracing ||
           (rounds > 0 && cost(best[1].parts) <= cost(best[0].parts));
  };
  for (size_t run = 0; run < least || (run < kUsualTracedRuns && needs_more()); ++run) {
    for (const size_t side : {0U, 1U}) {
      progress.Say(side == 0 ? "Tracing the base" : "Tracing the new side");
      Timeline timeline = RunTraced(*request.programs.at(side));
      const Breakdown& parts = runs.at(side).emplace_back(BreakDown(timeline));
      if (run == 0 || cost(parts) < cost(best.at(side).parts))
        best.at(side) = {std::move(timeline), parts};
    }
  }
  for (const size_t side : {0U, 1U}) best.at(side).parts.TakeTypicalParts(runs.at(side));
  return best;
}

}  // namespace

Verdict ExplainedByTraces(const Verdict& verdict, const TraceRequest& request) {
  const auto slower = std::ranges::find_if(verdict->cases, [](const CaseVerdict& row) {
    return row.status == Status::kSlower && row.metric.is_of_runs();
  });
  if (slower == verdict->cases.end() && request.folder.empty()) return verdict;
  if (request.programs[0] == nullptr || request.programs[1] == nullptr)
    return verdict.With(
        {{"Nothing was traced: that needs the programs of both sides, and --record."}});

  BothSides<Traced> sides;
  try {
    sides = TraceBoth(request, slower == verdict->cases.end() ? 0 : slower->rounds);
  } catch (const std::exception& error) {
    return verdict.With({{fmt::format("The program could not be traced: {}.", error.what())}});
  }
  auto& [base, next] = sides;
  if (!request.folder.empty()) {
    WriteFile(request.folder / "base.json", ChromeTrace(base.timeline));
    WriteFile(request.folder / "new.json", ChromeTrace(next.timeline));
  }
  Commentary said{.timelines = ViewsOf(base.timeline, next.timeline)};
  const bool is_cut = base.timeline.is_cut || next.timeline.is_cut;
  if (is_cut)
    said.notes.emplace_back("The traces hold only the first two million calls of each process.");
  if ((is_cut || request.is_clocked) && next.parts.amount > 0)
    next.parts.Scale(base.parts.amount / next.parts.amount);
  if (slower == verdict->cases.end()) return verdict.With(said);

  const std::vector<Cause> why =
      WhyProgramIsSlower(base.parts, next.parts, /*whole_run=*/slower->name == kWallTime);
  said.notes.emplace_back(
      "The causes' times are from traced runs, which are slower than timed ones.");
  said.on_case = [&](const CaseVerdict& row, Comments& comments) {
    if (row.name == slower->name) comments.why = why;
  };
  return verdict.With(said);
}

}  // namespace clgate
