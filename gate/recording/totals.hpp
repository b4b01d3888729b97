#pragma once

#include <map>
#include <string>

#include "gate/recording/recording_folder.hpp"
#include "gate/results/setup.hpp"
#include "protocol/case_facts.hpp"

// What a recording says of its program as a whole.
namespace clgate {

// The cases that are counts, by name.
std::map<std::string, Observation> CountsOf(const Recording& recording);

// Of all that the program has downloaded, whatever the order and the repeats. It covers the
// sizes of the fills too, since the recorder's zeros could stand in for one that is dropped.
std::string HashOfDownloads(const Recording& recording);

void NoteCoverage(const Recording& recording, Setup& setup);

// Adds the totals to a result file in which the recording's cases have been measured.
void AddTotals(const StoredRecording& stored, Json& document);

}  // namespace clgate
