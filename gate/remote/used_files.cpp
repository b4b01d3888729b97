#include "gate/remote/used_files.hpp"

#include "gate/git/separate_builds.hpp"
#include "gate/recording/record.hpp"
#include "gate/suites/libraries.hpp"
#include "protocol/hash.hpp"

namespace clgate::remote {

UsedFiles FilesUsedBy(const Suite& suite, LoadedFiles loaded, const std::filesystem::path& root) {
  namespace fs = std::filesystem;
  UsedFiles used;
  if (suite.replayed) {
    loaded = suite.replayed->loaded;
  } else {
    const Listing listing = Listing::Of(suite);
    if (!listing.workloads.empty()) loaded.data.clear();
    for (const fs::path& input : listing.inputs) loaded.data.insert(fs::canonical(input));
  }
  for (const fs::path& file : FilesOf(suite, loaded)) {
    if (IsInside(file, root) || IsSystemFile(file)) continue;
    loaded.far_files.insert(file);
    if (fs::is_regular_file(root / file.relative_path())) used.outside[file] = HashOfFile(file);
  }
  const auto is_outside = [&](const fs::path& file) { return !IsInside(file, root); };
  for (const fs::path& file : loaded.data) {
    if (is_outside(file)) loaded.far_data.insert(file);
  }
  loaded.EraseIf(is_outside);
  used.loaded = std::move(loaded);
  return used;
}

}  // namespace clgate::remote
