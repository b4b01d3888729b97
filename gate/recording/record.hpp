#pragma once

#include <optional>

#include "gate/recording/recording_folder.hpp"
#include "gate/suites/loaded_files.hpp"
#include "io/file.hpp"

// From an ordinary program to a suite.
namespace clgate {

// What stands behind a suite that replays a recording.
struct Replayed {
  Recording recording;  // with all its samples
  Suite program;        // as the user has named it
  LoadedFiles loaded = {};
  TemporaryFolder workloads = {};
  std::array<TemporaryFolder, 2> runs = {};  // what the recorder wrote
};

// Runs a program that has `record` set, and returns the suite that replays it. Any other suite,
// and one of another machine, is returned as it is. Throws when the program fails, or does nothing
// on a device.
Suite Recorded(const Suite& found);

// A further run, whose launches are not tried. Its files go into the empty `folder`.
Recording RecordedOnce(Suite program, const std::filesystem::path& folder);

// The program's recording, with the commands and output of a further run in which transfers that do
// not block start late. That run's files go into the empty `folder`.
Recording WithLateTransfers(Recording recording, Suite program,
                            const std::filesystem::path& folder);

enum class Samples { kAll, kThinned };

// A suite of workload files in a temporary folder, with the environment of `program`. Unless that
// is one to be recorded, it has its arguments too.
Suite ReplayOf(const Recording& recording, const Suite& program, Samples which);

// The program that a suite replays, if that can be run.
const Suite* ProgramBehind(const Suite& suite);

// The recording whose cases the suite has, if it is a folder with an index.
std::optional<StoredRecording> IndexOf(const Suite& suite);

}  // namespace clgate
