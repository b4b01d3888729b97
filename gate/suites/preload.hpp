#pragma once

#include "gate/suites/suite.hpp"

// The libraries that clgate carries within itself, and has a suite's processes load. Doing so twice
// changes nothing.
namespace clgate {

// As a process's map shows it.
inline constexpr const char* kRecorderName = "clgate_recorder";

// That of gate/preload/.
void PreloadFileLog(Suite& suite);

// That of recorder/.
void PreloadRecorder(Suite& suite);

}  // namespace clgate
