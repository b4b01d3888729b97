#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Notes from their sources which launches use atomics, and lets those that take places by them
// leave their output in any order. A trial cannot be trusted to show that: the order may be the
// same for hundreds of launches.
void NoteAtomics(Recording& recording);

}  // namespace clgate
