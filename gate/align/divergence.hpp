#pragma once

#include "gate/align/dataflow.hpp"
#include "gate/align/download_match.hpp"

namespace clgate {

// The first place where two data flows part.
struct Divergence {
  enum class Culprit {
    kHost,          // a command differs
    kNewKernel,     // a kernel that only the new side has
    kEditedLaunch,  // an edited kernel takes other sizes or values, which may be part of the edit
    kSameCommands   // none differs, so a kernel's code, its work-groups or the driver must
  };

  Culprit culprit;
  std::string text;  // a sentence, which quotes no value of the program's
  bool may_be_rounding = culprit != Culprit::kHost;  // or the host gives only other floats
  bool has_other_values = false;    // the host gives them to kernels that may only be renamed
  bool passes_on_rounding = false;  // the host's other floats may come of an earlier download's

  bool is_of_host() const {
    return (culprit == Culprit::kHost && !passes_on_rounding) || has_other_values;
  }
};

// Among the steps behind the mismatched download.
Divergence FindDivergence(const Dataflow& base, const Dataflow& next, const Mismatch& mismatch);

// As "the base's download 3, of 4096 bytes, is another now: element 7 is 0, expected 1.5".
std::string Worded(const Dataflow& base, const Mismatch& mismatch);

}  // namespace clgate
