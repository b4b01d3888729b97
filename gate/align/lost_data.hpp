#pragma once

#include "gate/align/compared_runs.hpp"
#include "gate/align/download_match.hpp"

// Data may match although the host no longer has it when it needs it: another read happens to give
// the same, or the host reads zero-copy memory without any call. `used_steps` have matched.
namespace clgate {

// Whether the data of one of the base's reads now arrives only at another point among the launches,
// while the new side has a read left over that may stand in its place.
bool IsReadReplaced(const ComparedRuns& runs, const MatchedSteps& used_steps);

enum class Exposure {
  kSame,
  kUnknown,  // other kernels lead to a state, and no download shows its data
  kLess,
};

// For a program with zero-copy memory: whether the host can take each state of a memory as often as
// the base's can, by a read or in place.
Exposure CompareExposure(const ComparedRuns& runs, const MatchedSteps& used_steps);

}  // namespace clgate
