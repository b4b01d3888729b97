#pragma once

#include "gate/commands/flags.hpp"
#include "gate/verdict/verdict.hpp"

// Each gives every case that did not pass the command that reruns it, and the way to accept it.
namespace clgate {

void AdviseAfterGate(Verdict& verdict, const Flags& flags);
void AdviseAfterBaselineCheck(Verdict& verdict, const Flags& flags);
void AdviseAfterCompare(Verdict& verdict, const Flags& flags);

}  // namespace clgate
