#pragma once

#include "gate/recording/recording.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

// Makes one recording of what the processes of a run have left in `folder`. It has no uses if they
// launched nothing.
Recording CollectRun(const std::filesystem::path& folder);

// Throws once the recorder has failed, or `folder` is over its limit. For `clgate record` it also
// throws once a launch has found no room. The program may still be running.
void RequireRoomToRecord(const std::filesystem::path& folder, const RecordOptions& options);

}  // namespace clgate
