#pragma once

#include "gate/suites/suite.hpp"

namespace clgate {

// Has the suite's processes load the library of gate/preload/. Doing so twice changes nothing.
void PreloadFileLog(Suite& suite);

}  // namespace clgate
