#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Makes one recording of what the processes of a run have left in `folder`. It has no uses if they
// launched nothing. Throws UsageError if it is over `most_bytes`.
Recording CollectRun(const std::filesystem::path& folder, uint64_t most_bytes);

// Notes in `first` what another run of the same program did otherwise.
void NoteWhatVaries(Recording& first, const Recording& second);

}  // namespace clgate
