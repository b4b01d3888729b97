#pragma once

#include <string>

#include "protocol/case_facts.hpp"

// Whether two measured cases can be compared. Each goes by what both sides tell.
namespace clgate {

// Both have the same declared amounts, and the new side has all of the base's inputs.
bool HasSameInputs(const CaseFacts& base, const CaseFacts& next);

// The same, and all of the base's outputs. A further buffer is no other work.
bool HasSameWork(const CaseFacts& base, const CaseFacts& next);

// The data may differ, but the declared amounts and the buffers' sizes do not.
bool HasSameAmountOfWork(const Observation& base, const Observation& next);

// What a change must accept before the two are compared: other work, or a check that asks less.
// "" for nothing.
std::string ChangeOfWork(const CaseFacts& base, const CaseFacts& next);

}  // namespace clgate
