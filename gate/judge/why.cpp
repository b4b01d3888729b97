#include "gate/judge/why.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "gate/judge/source_change.hpp"
#include "io/quantity.hpp"
#include "io/text.hpp"
#include "protocol/counters.hpp"

namespace clgate {
namespace {

using Kind = Cause::Kind;

// A kernel with less of the extra time than this is not looked at further.
constexpr double kLeastShareOfExtraTime = 0.2;
constexpr size_t kMostInstructionKinds = 4;

struct Resource {
  const char* key;
  Kind kind;
  const char* words;
};

constexpr std::array kResources = {
    Resource{resources::kSpill, Kind::kSpill, "bytes of spilled registers"},
    Resource{resources::kPrivate, Kind::kPrivateMemory,
             "bytes of private memory outside registers"},
    Resource{resources::kLocal, Kind::kLocalMemory, "bytes of local memory"},
    Resource{resources::kRegisters, Kind::kRegisters, "registers"},
    Resource{resources::kInstructions, Kind::kCodeSize, "PTX instructions"},
    Resource{resources::kCode, Kind::kCodeSize, "bytes of code"}};

void AddInstructionGrowth(const KernelFacts& base, const KernelFacts& next,
                          std::vector<Cause>& causes) {
  if (base.instructions.empty()) return;
  std::multimap<uint64_t, std::string, std::greater<>> grown;
  uint64_t doubles_before = 0, doubles_now = 0;
  for (const auto& [kind, count] : base.instructions)
    doubles_before += kind.ends_with(".f64") ? count : 0;
  for (const auto& [kind, count] : next.instructions) {
    doubles_now += kind.ends_with(".f64") ? count : 0;
    const uint64_t before = base.instructions.contains(kind) ? base.instructions.at(kind) : 0;
    if (count > before)
      grown.emplace(count - before, fmt::format("{} {} to {}", kind, before, count));
  }
  if (doubles_before == 0 && doubles_now > 0) {
    causes.push_back(
        {Kind::kDoubles, fmt::format("{} has {} instructions in double precision, and had none",
                                     next.name, doubles_now)});
  }
  std::vector<std::string> most;
  for (const auto& [growth, text] : grown) {
    if (most.size() < kMostInstructionKinds) most.push_back(text);
  }
  if (!most.empty())
    causes.push_back({Kind::kInstructions,
                      fmt::format("{}'s PTX has more of {}", next.name, fmt::join(most, ", "))});
}

// A long list of words without those that it shares with another at its start and its end.
std::string DifferingPart(const std::string& text, const std::string& other) {
  constexpr size_t kMostShown = 60;
  if (std::max(text.size(), other.size()) <= kMostShown) return text;
  const std::vector<std::string_view> words = Split(text, ' '), others = Split(other, ' ');
  const auto [first, others_first] = std::ranges::mismatch(words, others);
  const auto last = std::mismatch(words.rbegin(), std::make_reverse_iterator(first),
                                  others.rbegin(), std::make_reverse_iterator(others_first))
                        .first.base();
  std::vector<std::string_view> part(first, last);
  if (first != words.begin()) part.insert(part.begin(), "...");
  if (last != words.end() && (part.empty() || first != last)) part.emplace_back("...");
  return fmt::format("{}", fmt::join(part, " "));
}

void AddChangesOf(const KernelFacts& base, const KernelFacts& next, std::vector<Cause>& causes) {
  const std::string& name = next.name;
  if (next.launches > base.launches) {
    causes.push_back({Kind::kLaunches, fmt::format("{} is launched {} times, and was {}", name,
                                                   next.launches, base.launches)});
  }
  if (base.shape != next.shape)
    causes.push_back(
        {Kind::kShape, fmt::format("{} runs {}, and ran {}", name, next.shape, base.shape)});
  for (const auto& [key, kind, words] : kResources) {
    if (!base.resources.contains(key) || !next.resources.contains(key)) continue;
    const uint64_t before = base.resources.at(key);
    const uint64_t now = next.resources.at(key);
    if (now > before)
      causes.push_back({kind, fmt::format("{} has {} {}, and had {}", name, now, words, before)});
  }
  if (base.program.empty() || next.program.empty()) return;
  if (base.options != next.options) {
    causes.push_back({Kind::kOptions, fmt::format("{} is built with '{}', and was with '{}'", name,
                                                  DifferingPart(next.options, base.options),
                                                  DifferingPart(base.options, next.options))});
  }
  if (base.arguments != next.arguments && !base.arguments.empty() && !next.arguments.empty()) {
    causes.push_back({Kind::kArguments, fmt::format("{} takes ({}), and took ({})", name,
                                                    next.arguments, base.arguments)});
  }
  AddInstructionGrowth(base, next, causes);
}

// Says where the extra time went, if there is a choice. Returns the kernels that have little of it.
std::set<std::string> AddKernelTimes(const CaseEvidence& evidence, std::vector<Cause>& causes) {
  std::map<std::string, std::pair<double, double>> times;
  for (const auto& [name, time] : evidence.base.kernel_ns) times[name].first = time;
  for (const auto& [name, time] : evidence.next.kernel_ns) times[name].second = time;
  if (times.size() < 2 || evidence.base.kernel_ns.empty() || evidence.next.kernel_ns.empty())
    return {};

  std::multimap<double, std::string, std::greater<>> by_extra;
  double all_extra = 0;
  for (const auto& [name, both] : times) {
    by_extra.emplace(both.second - both.first, name);
    all_extra += std::max(both.second - both.first, 0.0);
  }
  std::set<std::string> innocent;
  for (const auto& [extra, name] : by_extra) {
    if (extra <= 0 || (extra < kLeastShareOfExtraTime * all_extra && !causes.empty())) {
      innocent.insert(name);
      continue;
    }
    const auto [before, now] = times[name];
    const std::string change = before > 0
                                   ? fmt::format("{} to {}, {:+.1f}%", FormatNanoseconds(before),
                                                 FormatNanoseconds(now), 100 * (now / before - 1))
                                   : "it is new, and takes " + FormatNanoseconds(now);
    causes.push_back({Kind::kKernel, fmt::format("{} has {:.0f}% of the kernels' extra time: {}",
                                                 name, 100 * extra / all_extra, change)});
  }
  return innocent;
}

// Where each side has one kernel that the other lacks, the base's takes the new one's name.
std::optional<Cause> PairLoneKernels(CaseEvidence& evidence) {
  const auto only_in = [](const SideEvidence& side, const SideEvidence& other) {
    std::vector<std::string> names;
    for (const KernelFacts& kernel : side.kernels) {
      if (std::ranges::count(other.kernels, kernel.name, &KernelFacts::name) == 0)
        names.push_back(kernel.name);
    }
    return names;
  };
  SideEvidence& base = evidence.base;
  const std::vector<std::string> gone = only_in(base, evidence.next);
  const std::vector<std::string> added = only_in(evidence.next, base);
  if (gone.size() != 1 || added.size() != 1) return std::nullopt;
  std::ranges::find(base.kernels, gone[0], &KernelFacts::name)->name = added[0];
  const auto rename = [&](auto& by_kernel) {
    if (auto entry = by_kernel.extract(gone[0])) by_kernel[added[0]] = std::move(entry.mapped());
  };
  rename(base.sources);
  rename(base.kernel_ns);
  return {{Kind::kLaunches, fmt::format("{} is launched in place of {}", added[0], gone[0])}};
}

void AddSourceChanges(const CaseEvidence& evidence, const std::vector<KernelFacts>& kernels,
                      std::vector<Cause>& causes) {
  std::set<std::string> told;  // kernels may share a program
  for (const KernelFacts& kernel : kernels) {
    if (!evidence.base.sources.contains(kernel.name) ||
        !evidence.next.sources.contains(kernel.name))
      continue;
    const auto source_of = [&](const SideEvidence& side) {
      return SourceText{side.sources.at(kernel.name), side.find_origin};
    };
    for (std::string& line :
         ChangedLines({source_of(evidence.base), source_of(evidence.next)}, kernel.name)) {
      if (told.insert(line).second) causes.push_back({Kind::kSource, std::move(line)});
    }
  }
}

}  // namespace

std::vector<Cause> KernelChanges(const std::vector<KernelFacts>& before,
                                 const std::vector<KernelFacts>& after) {
  std::vector<Cause> causes;
  for (const KernelFacts& kernel : after) {
    const auto old = std::ranges::find(before, kernel.name, &KernelFacts::name);
    if (old != before.end()) AddChangesOf(*old, kernel, causes);
  }
  std::ranges::stable_sort(causes, {}, &Cause::kind);
  return causes;
}

std::vector<Cause> WhySlower(CaseEvidence evidence, const std::string& metric,
                             const std::vector<std::string>& setup_changes) {
  auto& [base, next] = evidence;
  const std::optional<Cause> renaming = PairLoneKernels(evidence);
  // How long the kernels run says nothing of how long they take to build.
  if (metric == counters::kBuild) next.kernel_ns.clear();
  std::vector<Cause> causes;
  const std::set<std::string> innocent = AddKernelTimes(evidence, causes);
  std::vector<KernelFacts> suspects = next.kernels;
  std::erase_if(suspects,
                [&](const KernelFacts& kernel) { return innocent.contains(kernel.name); });
  const size_t time_entries = causes.size();

  if (renaming) causes.push_back(*renaming);
  for (const KernelFacts& kernel : suspects) {
    if (base.kernels.empty() ||
        std::ranges::count(base.kernels, kernel.name, &KernelFacts::name) > 0)
      continue;
    causes.push_back({Kind::kLaunches, kernel.name + " is launched, and was not"});
  }
  std::ranges::move(KernelChanges(base.kernels, suspects), std::back_inserter(causes));
  AddSourceChanges(evidence, suspects, causes);
  if (metric == counters::kBuild) {
    std::erase_if(causes, [](const Cause& cause) {
      return cause.kind == Kind::kLaunches || cause.kind == Kind::kArguments;
    });
  }
  for (const std::string& change : setup_changes) causes.push_back({Kind::kDriver, change});
  if (base.scalar_loops && next.scalar_loops > base.scalar_loops) {
    causes.push_back(
        {Kind::kVectorization,
         fmt::format("the compiler could not vectorise {}, against {} before{}{}",
                     Counted(next.scalar_loops.value_or(0), "loop"), *base.scalar_loops,
                     next.vectorizer_remark.empty() ? "" : ": ", next.vectorizer_remark)});
  }
  if (causes.size() == time_entries && (base.kernels.empty() || next.kernels.empty())) {
    causes.push_back({Kind::kUnknown, "a side does not tell its kernels"});
  } else if (causes.size() == time_entries) {
    causes.push_back(
        {Kind::kNothing,
         base.is_inspected && next.is_inspected
             ? fmt::format("nothing differs in {} sources, options or launches, or in the driver",
                           innocent.empty() ? "its kernels'" : "these kernels'")
             : "nothing differs in its launches or in the driver; its sources were not compared"});
  }
  std::ranges::stable_sort(causes, {}, &Cause::kind);
  return causes;
}

}  // namespace clgate
