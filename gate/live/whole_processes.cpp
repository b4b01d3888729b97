#include "gate/live/round.hpp"
#include "gate/suites/measurement.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

// Google Benchmark's default is ten times as long, but rounds tell more than long runs do.
// Version 1.7.1 refuses a unit.
constexpr const char* kShortRuns = "--benchmark_min_time=0.05";

// Regular expressions overflow the stack well before a command line overflows.
constexpr size_t kLongestFilter = 16384;

const CaseResult* ListedCase(const Contest& contest, size_t side) {
  return side == 0 ? contest.pairing().base : contest.pairing().next;
}

// Nothing when the budget ends first.
std::optional<Results> RunSide(const Match& match, size_t side,
                               std::span<Contest* const> contests) {
  std::string names;
  for (const Contest* contest : contests) {
    if (const CaseResult* listed = ListedCase(*contest, side)) {
      names += (names.empty() ? "" : "|") + Pattern::Literal(listed->run_name);
    }
  }
  if (names.empty()) return Results();
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "round.json";
  std::vector<std::string> flags = ResultFlags(file);
  if (names.size() <= kLongestFilter) flags.push_back("--benchmark_filter=^(" + names + ")$");
  const Suite& suite = match.suites.at(side);
  Child child(suite.With({kShortRuns}, flags), Child::Role::kCaptured);
  const std::optional<Ending> ending = child.WaitFor(match.TimeLeft());
  if (!ending) return std::nullopt;
  return Results::FromJson(ReadProcessResults(suite, file, *ending, child.Errors()), suite.program);
}

}  // namespace

void PlayByProcess(Match& match, std::span<Contest* const> contests) {
  Sides<Results> results;
  for (const size_t side : match.Toss()) {
    std::optional<Results> finished = RunSide(match, side, contests);
    if (!finished) return;
    results.at(side) = std::move(*finished);
  }
  for (Contest* contest : contests) {
    const auto result = [&](size_t side) -> std::optional<CaseResult> {
      const CaseResult* listed = ListedCase(*contest, side);
      const CaseResult* found = listed == nullptr ? nullptr : results.at(side).Find(listed->name);
      return found == nullptr ? std::nullopt : std::optional(*found);
    };
    contest->Record({result(0), result(1)});
  }
}

}  // namespace clgate
