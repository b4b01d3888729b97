#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Makes one recording of what the processes of a run have left in `folder`. It has no uses if they
// launched nothing. Throws UsageError if it is over `most_bytes`.
Recording CollectRun(const std::filesystem::path& folder, uint64_t most_bytes);

// Throws once the recording in `folder` is over its limit, or the recorder has failed. The program
// may still be running.
void RequireRoomToRecord(const std::filesystem::path& folder, uint64_t most_bytes);

}  // namespace clgate
