#include "gate/measure/inspection.hpp"

#include <algorithm>

#include "gate/measure/vectorizer_remarks.hpp"
#include "gate/suites/libraries.hpp"
#include "gate/suites/worker.hpp"
#include "io/file.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

// PoCL's cache has one library for each kernel and launch shape, named for the kernel.
void TakeMachineCode(const fs::path& cache, const fs::path& folder,
                     std::vector<KernelFacts>& kernels) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(cache)) {
    const auto kernel =
        std::ranges::find(kernels, entry.path().stem().string(), &KernelFacts::name);
    if (entry.path().extension() != ".so" || kernel == kernels.end()) continue;
    kernel->resources[resources::kCode] += MachineCodeBytes(entry);
    const std::string shape = entry.path().parent_path().filename();
    fs::copy_file(entry, folder / (kernel->name + '-' + shape + ".so"),
                  fs::copy_options::overwrite_existing);
  }
}

}  // namespace

void Inspect(Side side, const std::string& run_name, const fs::path& folder,
             SideEvidence& evidence) {
  CreateFolder(folder);
  // A compiler says nothing of what it finds in a cache.
  const TemporaryFolder cache;
  side.suite.start.program_folder.clear();
  if (side.setup.is_pocl()) {
    side.suite.environment["POCL_CACHE_DIR"] = cache.path();
    side.suite.environment["POCL_VECTORIZER_REMARKS"] = "1";
  }
  Worker worker(side);
  worker.Begin(/*has_case=*/true);
  worker.Ask(worker::Prepare{run_name, {}, /*is_repeat=*/true});
  worker.Ask(worker::Inspect{fs::absolute(folder)});
  if (!worker.is_running()) return;

  evidence.is_inspected = true;
  evidence.kernels = worker.observation()->kernels;
  for (const KernelFacts& kernel : evidence.kernels) {
    if (!kernel.program.empty())
      evidence.sources[kernel.name] = ReadFile(folder / (kernel.program + ".cl"));
  }
  if (!side.setup.is_pocl()) return;
  const std::string remarks = worker.child().output().Rest() + worker.child().errors().Rest();
  WriteFile(folder / "remarks.log", remarks);
  const ScalarLoops loops = ScalarLoopsIn(remarks);
  evidence.scalar_loops = loops.count;
  evidence.vectorizer_remark = loops.first_reason;
  TakeMachineCode(cache.path(), folder, evidence.kernels);
}

}  // namespace clgate
