#include "gate/measure/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/measure/vectorizer_remarks.hpp"
#include "gate/suites/libraries.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

BothSides<fs::path> FoldersIn(const fs::path& folder) {
  return {fs::absolute(folder / "base"), fs::absolute(folder / "new")};
}

void AskForCode(WorkerPair& workers, const Pairing& pairing, const fs::path& folder, bool at_once) {
  const BothSides<fs::path> folders = FoldersIn(folder);
  std::ranges::for_each(folders, CreateFolder);
  workers.Prepare(pairing, {"", {}, /*is_repeat=*/true}, at_once);
  workers.Ask({worker::Inspect{folders[0]}, worker::Inspect{folders[1]}}, at_once);
}

// All that PoCL's machine code depends on. Where the driver chooses the work-group, that is the
// global size too.
std::string KeyOfCode(const SideEvidence& side) {
  static const Pattern kGlobalSize("^.* in groups of (?=[0-9])");
  std::string key;
  for (const KernelFacts& kernel : side.kernels) {
    const auto source = side.sources.find(kernel.name);
    key += fmt::format("{} {} {} {};", kernel.name, kernel.options,
                       kGlobalSize.RemovedFrom(kernel.shape),
                       HashText(source != side.sources.end() ? source->second : ""));
  }
  return key;
}

// PoCL's cache has one library for each kernel and launch shape, named for the kernel.
std::map<std::string, uint64_t> TakeMachineCode(const fs::path& cache, const fs::path& folder,
                                                const std::vector<KernelFacts>& kernels) {
  std::map<std::string, uint64_t> bytes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cache)) {
    const std::string kernel = entry.path().stem();
    if (entry.path().extension() != ".so" ||
        std::ranges::count(kernels, kernel, &KernelFacts::name) == 0)
      continue;
    bytes[kernel] += MachineCodeBytes(entry);
    const std::string shape = entry.path().parent_path().filename();
    fs::copy_file(entry, folder / fmt::format("{}-{}.so", kernel, shape),
                  fs::copy_options::overwrite_existing);
  }
  return bytes;
}

}  // namespace

// A program that is loaded from a binary has no log.
Inspector::Inspector(BothSides<Side> sides) : sides_(std::move(sides)) {
  for (Side& side : sides_) side.suite.start.program_folder.clear();
}

void Inspector::Inspect(const Pairing& pairing, const fs::path& folder, CaseEvidence& evidence) {
  if (!workers_) workers_.emplace(sides_, BothSides<size_t>{0, 1});
  AskForCode(*workers_, pairing, folder, /*at_once=*/false);
  for (const Worker* worker : {&workers_->base(), &workers_->next()}) {
    if (!worker->is_running()) throw Error(worker->observation().value().message);
  }
  const BothSides<SideEvidence*> found = {&evidence.base, &evidence.next};
  for (const size_t side : {0U, 1U}) {
    SideEvidence& own = *found.at(side);
    own.is_inspected = true;
    own.kernels = (side == 0 ? workers_->base() : workers_->next()).observation()->kernels;
    for (const KernelFacts& kernel : own.kernels) {
      if (!kernel.program.empty())
        own.sources[kernel.name] = ReadFile(FoldersIn(folder).at(side) / (kernel.program + ".cl"));
    }
  }
  if (!sides_[0].setup.is_pocl() || !sides_[1].setup.is_pocl()) return;

  // A library's own kernels are not known, so such a case shares no build.
  const std::string key = evidence.next.kernels.empty()
                              ? pairing.name
                              : KeyOfCode(evidence.base) + KeyOfCode(evidence.next);
  if (!cold_builds_.contains(key)) cold_builds_.emplace(key, BuildCold(pairing, folder));
  const ColdBuild& cold = cold_builds_.at(key);
  if (cold.folder != folder)
    fs::copy(cold.folder, folder,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  for (const size_t side : {0U, 1U}) {
    SideEvidence& own = *found.at(side);
    const ScalarLoops loops = ScalarLoopsIn(cold.remarks.at(side));
    own.scalar_loops = loops.count;
    own.vectorizer_remark = loops.first_reason;
    for (KernelFacts& kernel : own.kernels) {
      if (cold.code_bytes.at(side).contains(kernel.name))
        kernel.resources[resources::kCode] = cold.code_bytes.at(side).at(kernel.name);
    }
  }
}

// A compiler says nothing of what it finds in a cache. With a cache each, both sides can build at
// once.
Inspector::ColdBuild Inspector::BuildCold(const Pairing& pairing, const fs::path& folder) const {
  const BothSides<TemporaryFolder> caches{};
  BothSides<Side> sides = sides_;
  for (const size_t side : {0U, 1U}) {
    Environment& environment = sides.at(side).suite.environment;
    environment["POCL_CACHE_DIR"] = caches.at(side).path();
    environment["POCL_VECTORIZER_REMARKS"] = "1";
    // It would hold both sides' compilers to one CPU.
    environment.erase("POCL_AFFINITY");
  }
  WorkerPair workers(sides, {0, 1});
  AskForCode(workers, pairing, folder, /*at_once=*/true);
  ColdBuild cold{folder};
  if (!workers.are_both_running()) return cold;
  for (const size_t side : {0U, 1U}) {
    const Worker& worker = side == 0 ? workers.base() : workers.next();
    const fs::path own = FoldersIn(folder).at(side);
    cold.remarks.at(side) = worker.child().output().Rest() + worker.child().errors().Rest();
    WriteFile(own / "remarks.log", cold.remarks.at(side));
    cold.code_bytes.at(side) =
        TakeMachineCode(caches.at(side).path(), own, worker.observation()->kernels);
  }
  return cold;
}

}  // namespace clgate
