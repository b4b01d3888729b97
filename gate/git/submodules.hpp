#pragma once

#include <filesystem>

// `git worktree add` leaves each submodule an empty folder.
namespace clgate {

// Checks out the submodules of `checkout`'s index, and theirs. Each comes from its copy in the
// user's `working_tree` where that has the commit, and is fetched otherwise. One that the user has
// left empty, or out of a sparse checkout, stays so. Throws UsageError.
void FillSubmodules(const std::filesystem::path& checkout,
                    const std::filesystem::path& working_tree);

// So that git can move `checkout` to a commit that has other files in their place.
void EmptySubmodules(const std::filesystem::path& checkout);

}  // namespace clgate
