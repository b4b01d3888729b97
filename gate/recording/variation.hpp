#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Notes in `first` what another run of the same program did otherwise.
void NoteWhatVaries(Recording& first, const Recording& second);

}  // namespace clgate
