#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "recorder/ledger.hpp"

namespace clgate {

// Reads what the recorder has left of each process. recorder/ledger.hpp has the layout.

// Those of one run, in the order in which the processes started.
std::vector<std::filesystem::path> ProcessFolders(const std::filesystem::path& run);

std::unique_ptr<recorder::Ledger> ReadLedger(const std::filesystem::path& folder);

// Appends the ledger's `tail` to the process's flow, and returns that file.
std::filesystem::path CompleteFlow(const recorder::FlowTail& tail,
                                   const std::filesystem::path& folder);

}  // namespace clgate
