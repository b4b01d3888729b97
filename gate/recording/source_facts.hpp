#pragma once

#include "gate/recording/recording.hpp"

namespace clgate {

// Notes what each kept launch's source tells: whether its output may vary, or come in any order,
// through atomics; and whether its program keeps state in variables of its own. A trial cannot be
// trusted to show an order that varies, since that may be the same for hundreds of launches.
void NoteSourceFacts(Recording& recording);

}  // namespace clgate
