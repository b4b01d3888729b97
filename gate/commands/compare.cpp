#include <fmt/core.h>

#include <future>

#include "gate/commands/advice.hpp"
#include "gate/commands/commands.hpp"
#include "gate/commands/judging.hpp"
#include "gate/verdict/stored.hpp"
#include "protocol/counters.hpp"

namespace clgate::commands {
namespace {

// The cases that `expression` is found in, with `label` in its place.
Results FamilyIn(const Results& results, const std::string& expression, const std::string& label) {
  const Pattern family(expression);
  return results.Renamed([&](const std::string& name) -> std::optional<std::string> {
    if (!family.IsFoundIn(name)) return std::nullopt;
    return family.ReplacedIn(name, label);
  });
}

}  // namespace

ExitCode Compare(const Flags& flags) {
  if (flags.next.empty() && flags.families.empty()) {
    throw UsageError("compare takes BASE and NEW, or one file and --families");
  }
  const Policy policy = PolicyOf(flags);
  RequireWritableOutputs(flags);
  std::vector<std::string> metrics = {counters::kMedian, "real_time"};
  for (const Metric& metric : policy.metrics) metrics.push_back(metric.name);
  std::future<Results> reading;
  if (!flags.next.empty())
    reading = std::async(std::launch::async, Results::Read, flags.next, metrics);
  Results base = Results::Read(flags.base, metrics);
  Results next = flags.next.empty() ? base : reading.get();
  if (!flags.families.empty()) {
    const std::string label = fmt::format("[{} vs. {}]", flags.families[0], flags.families[1]);
    base = FamilyIn(base, flags.families[0], label);
    next = FamilyIn(next, flags.families[1], label);
  }
  Verdict verdict = CompareStored(base, next, policy, flags.allow_other_device);
  for (size_t side = 0; side < flags.families.size(); ++side) {
    if ((side == 0 ? base : next).cases().empty()) verdict.FaultUnmatched(flags.families[side]);
  }
  AdviseAfterCompare(verdict, flags);
  return Report(std::move(verdict), flags);
}

}  // namespace clgate::commands
