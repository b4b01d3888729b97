#pragma once

#include "gate/recording/record.hpp"

namespace clgate {

// A baseline keeps a recorded program beside its recording, so that a check can time both sides.
// The copy holds the project's files that the program used, each at its whole path.

// `program` has just run, and has used the files of `loaded`.
void KeepProgram(const Suite& program, const LoadedFiles& loaded,
                 const std::filesystem::path& folder);

// The program that is kept in `folder`, to run there with the arguments of `current`. It may change
// that folder, unless it runs on another machine.
Suite KeptProgramIn(const std::filesystem::path& folder, Suite current);

// The kept program in place of `current`, with the same arguments. It runs in a copy, which lives
// as long as the result. A trial run shows whether it works there, and reads none of the project's
// files that have changed since. Otherwise, or if none is kept, the result is null.
std::shared_ptr<const Suite> RestoreProgram(const std::filesystem::path& folder,
                                            const Suite& current);

}  // namespace clgate
