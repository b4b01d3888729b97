#include "gate/live/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gate/live/inspection.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

// Each takes two cold builds. A change that slows more cases has mostly one cause for them all.
constexpr size_t kMostInspected = 12;
constexpr size_t kLongestFolderName = 100;

// A case's name is a user's text.
std::string FolderOfCase(const std::string& name) {
  return fmt::format("{}-{:.6}", Slug(name).substr(0, kLongestFolderName), HashText(name));
}

// A program makes these from its own arguments and environment.
void HideValues(Cause& cause) {
  if (cause.kind != Cause::Kind::kOptions && cause.kind != Cause::Kind::kArguments) return;
  cause.in_full = PrivateText(std::exchange(cause.text, cause.kind == Cause::Kind::kOptions
                                                            ? "it is built with other options"
                                                            : "it takes other values"));
}

void NoteNewSpills(const std::map<std::string, CaseEvidence>& evidence, Verdict& verdict) {
  std::set<std::string> spills;
  for (const CaseVerdict& row : verdict.cases) {
    if (CountsAs(row.status) != ExitCode::kPass || !evidence.contains(row.name)) continue;
    const auto& [base, next] = evidence.at(row.name);
    for (const Cause& cause : KernelChanges(base.kernels, next.kernels)) {
      if (cause.kind == Cause::Kind::kSpill)
        spills.insert(fmt::format("{} ({})", row.name, cause.text));
    }
  }
  if (!spills.empty())
    verdict.notes.push_back(
        "These pass, but spill more: " + FirstFew({spills.begin(), spills.end()}) + '.');
}

}  // namespace

void Explain(const BothSides<Side>& sides, bool are_workers, const std::vector<Pairing>& pairings,
             std::map<std::string, CaseEvidence> evidence, const std::filesystem::path& keep,
             Verdict& verdict) {
  NoteNewSpills(evidence, verdict);
  std::vector<CaseVerdict*> slower;
  for (CaseVerdict& row : verdict.cases) {
    if (row.status == Status::kSlower && !verdict.IsTotal(row)) slower.push_back(&row);
  }
  std::ranges::stable_sort(slower, [](const auto* a, const auto* b) { return a->IsWorseThan(*b); });

  const TemporaryFolder scratch;
  std::set<std::string> inspected;
  Progress progress;
  for (CaseVerdict* row : slower) {
    const Pairing& pairing = *std::ranges::find(pairings, row->name, &Pairing::name);
    CaseEvidence& found = evidence[row->name];
    if (are_workers && inspected.size() < kMostInspected && inspected.insert(row->name).second) {
      progress.Say("Looking at the code of " + row->name);
      const std::filesystem::path folder =
          (keep.empty() ? scratch.path() : keep) / FolderOfCase(row->name);
      try {
        Inspect(sides[0], pairing.base->run_name, folder / "base", found.base);
        Inspect(sides[1], pairing.next->run_name, folder / "new", found.next);
      } catch (const std::exception& error) {
        // The verdict stands without it.
        verdict.notes.push_back(
            fmt::format("{} could not be inspected: {}", row->name, error.what()));
      }
    }
    row->why = WhySlower(found, row->metric.name, SetupNotes(sides[0].setup, sides[1].setup));
    if (sides[1].suite.replayed) std::ranges::for_each(row->why, HideValues);
  }
}

}  // namespace clgate
