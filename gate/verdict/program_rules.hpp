#pragma once

#include "gate/verdict/plan.hpp"

namespace clgate {

// Adds what is judged of a recorded program as a whole. The verdict has its launches already.
void JudgeProgram(const ProgramPlan& program, Verdict& verdict);

}  // namespace clgate
