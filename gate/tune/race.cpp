#include "gate/tune/race.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/recording/record.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/listing.hpp"
#include "gate/suites/pinning.hpp"
#include "gate/suites/worker_pair.hpp"
#include "gate/tune/size_race.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

std::vector<CaseResult> CasesToRace(const Suite& suite, const Listing& listing,
                                    const Filter& filter) {
  if (!listing.is_worker) {
    throw UsageError(
        fmt::format("{} can neither take turns nor check an output. Name workload files or a "
                    "clgate suite, or give --record",
                    suite.program.string()));
  }
  std::vector<CaseResult> cases = listing.cases.cases();
  std::erase_if(cases, [&](const CaseResult& listed) { return !filter.Admits(listed.name); });
  if (cases.empty()) throw UsageError("no case is selected");
  return cases;
}

void RequireRivals(const std::vector<Field>& fields) {
  if (std::ranges::any_of(fields, [](const Field& field) { return field.entrants.size() > 1; }))
    return;
  throw UsageError(
      "no two cases do the same work, so there is nothing to race. Give a setting several values, "
      "as with --axis wg=32,64,128. If a buffer's size follows the setting, name the true outputs "
      "in a check");
}

}  // namespace

Tuning Race(Suite suite, const RaceOptions& options) {
  for (const std::string& axis : options.axes) suite.arguments.push_back("--axis=" + axis);
  const auto start = NowWithoutWaits();
  // A recorded launch that costs as much as an earlier one is not raced, and still has to be right.
  std::set<std::string> checked_only;
  const Suite given = suite;
  if (given.replayed) {
    const std::map<std::string, double> raced = IndexOf(given).value().recording.Weights();
    for (const auto& [name, weight] : given.replayed->recording.Weights()) {
      if (!raced.contains(name)) checked_only.insert(name);
    }
    suite = ReplayOf(given.replayed->recording, given.replayed->program, Samples::kAll);
    suite.arguments = given.arguments;
  }
  suite.start.is_tuning = true;
  const Listing listing = Listing::Of(suite);
  const std::vector<CaseResult> cases = CasesToRace(suite, listing, options.filter);
  const TemporaryFolder programs;
  suite.start.program_folder = programs.path();
  listing.ShareFindings(suite);
  const Side side{suite, listing.setup()};
  BothSides<Side> sides = {side, side};
  RoundTerms terms{options.threshold, options.leaves_threads_free ? PinPlan() : PlanPinning(sides)};
  const DeviceLock lock({side.setup});

  std::vector<Field> fields = EnterCases(sides[0], cases, checked_only);
  RequireRivals(fields);
  std::vector<SizeRace> races;
  races.reserve(fields.size());
  for (Field& field : fields) races.emplace_back(std::move(field), options.threshold);

  Tuning tuning{side.setup.Description(), options.threshold};
  terms.deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(options.budget);
  Progress progress;
  // A winner that fails its last check may leave others open again.
  for (bool is_confirmed = false; !is_confirmed;) {
    while (Clock::now() < terms.deadline) {
      size_t open = 0;
      for (const SizeRace& race : races) open += race.OpenCount();
      if (open == 0) break;
      progress.Say(
          fmt::format("[round {}] {} open", ++tuning.rounds, Counted(open, "configuration")));
      WorkerPair workers(sides, {0, 1});
      for (SizeRace& race : races) race.RunRound(workers.base(), workers.next(), terms);
      workers.Kill();
    }
    Worker worker(sides[0]);
    is_confirmed = true;
    for (SizeRace& race : races) is_confirmed &= race.ConfirmWinners(worker);
  }
  for (const SizeRace& race : races) tuning.sizes.push_back(race.Result());
  tuning.seconds = Seconds(NowWithoutWaits() - start).count();
  return tuning;
}

}  // namespace clgate
