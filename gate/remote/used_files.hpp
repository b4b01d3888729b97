#pragma once

#include "gate/remote/messages.hpp"

namespace clgate::remote {

// For the agent: sorts what a suite has loaded into the files that came, which lie below `root`,
// and this machine's own. Of a recorded program, it takes the program's and not the replays'.
UsedFiles FilesUsedBy(const Suite& suite, LoadedFiles loaded, const std::filesystem::path& root);

}  // namespace clgate::remote
