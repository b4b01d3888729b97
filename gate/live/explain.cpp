#include "gate/live/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "gate/live/source_finder.hpp"
#include "gate/measure/inspection.hpp"
#include "io/file.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

// An inspection may take two cold builds. A change that slows more cases has mostly one cause for
// them all.
constexpr size_t kMostInspected = 12;
constexpr size_t kLongestFolderName = 100;

// A file name for a case, whose own name may hold any character.
std::string FolderOfCase(const std::string& name) {
  return fmt::format("{}-{:.6}", Slug(name).substr(0, kLongestFolderName), HashText(name));
}

// Hides a recorded program's options and values, which it makes from its own arguments and
// environment.
void HideValues(Cause& cause) {
  if (cause.kind != Cause::Kind::kOptions && cause.kind != Cause::Kind::kArguments) return;
  cause.in_full = PrivateText(std::exchange(cause.text, cause.kind == Cause::Kind::kOptions
                                                            ? "it is built with other options"
                                                            : "it takes other values"));
}

// For a recorded program, whose sources have reached the driver as nameless strings.
FindOrigin FinderFor(const Replayed* recorded) {
  if (recorded == nullptr) return {};
  const Suite& program = recorded->program;
  std::set<std::filesystem::path> files = program.project_files;
  files.insert(recorded->loaded.data.begin(), recorded->loaded.data.end());
  const auto project = std::make_shared<SourceFinder>(
      program.project_root.empty() ? program.folder : program.project_root, files);
  // A side that was built beforehand may lie in a checkout of its own.
  const auto checkout = std::make_shared<SourceFinder>(program.program.parent_path(), files);
  return [=](const std::vector<SourceLine>& lines, size_t index) {
    const std::optional<SourceLine> found = project->Find(lines, index);
    return found ? found : checkout->Find(lines, index);
  };
}

void NoteNewSpills(const std::map<std::string, CaseEvidence>& evidence, const Verdict& verdict,
                   std::vector<std::string>& notes) {
  std::set<std::string> spills;
  for (const CaseVerdict& row : verdict->cases) {
    if (!row.passes() || !evidence.contains(row.name)) continue;
    const auto& [base, next] = evidence.at(row.name);
    for (const Cause& cause : KernelChanges(base.kernels, next.kernels)) {
      if (cause.kind == Cause::Kind::kSpill)
        spills.insert(fmt::format("{} ({})", row.name, cause.text));
    }
  }
  if (!spills.empty())
    notes.push_back("These pass, but spill more: " + FirstFew({spills.begin(), spills.end()}) +
                    '.');
}

}  // namespace

Verdict Explained(const Judgement& judged, const GatePlan& plan, const BothSides<Side>& sides,
                  const BothSides<const Replayed*>& programs, const std::filesystem::path& keep) {
  const Verdict& verdict = judged.verdict;
  std::map<std::string, CaseEvidence> evidence = judged.record.evidence;
  Commentary said;
  NoteNewSpills(evidence, verdict, said.notes);
  const auto is_explained = [&](const CaseVerdict& row) {
    return row.status == Status::kSlower && !verdict->IsTotal(row);
  };
  std::vector<CaseVerdict> slower;
  std::ranges::copy_if(verdict->cases, std::back_inserter(slower), is_explained);
  std::ranges::stable_sort(slower, &CaseVerdict::IsWorseThan);

  const TemporaryFolder scratch;
  std::set<std::string> inspected;
  Inspector inspector(sides);
  Progress progress;
  for (const CaseVerdict& row : slower) {
    if (!plan.in_turns || inspected.size() >= kMostInspected || !inspected.insert(row.name).second)
      continue;
    progress.Say("Looking at the code of " + row.name);
    const Pairing& pairing = *std::ranges::find(plan.cases, row.measured_case(), &Pairing::name);
    const std::filesystem::path folder =
        (keep.empty() ? scratch.path() : keep) / FolderOfCase(row.name);
    try {
      inspector.Inspect(pairing, folder, evidence[row.measured_case()]);
    } catch (const std::exception& error) {
      said.notes.push_back(fmt::format("{} could not be inspected: {}", row.name, error.what()));
    }
  }
  const BothSides<FindOrigin> finders = {FinderFor(programs[0]), FinderFor(programs[1])};
  said.on_case = [&](const CaseVerdict& row, Comments& comments) {
    if (!is_explained(row)) return;
    CaseEvidence& own = evidence[row.measured_case()];
    std::tie(own.base.find_origin, own.next.find_origin) = std::tie(finders[0], finders[1]);
    comments.why = WhySlower(own, row.metric.name, SetupNotes(sides[0].setup, sides[1].setup));
    if (sides[1].suite.replayed) std::ranges::for_each(comments.why, HideValues);
  };
  return verdict.With(said);
}

}  // namespace clgate
