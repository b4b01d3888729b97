#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>

#include "gate/baselines/origin.hpp"
#include "gate/git/worktree.hpp"

namespace clgate {

// How a base that comes from git is built, and where that leaves its suite.
struct BaseBuild {
  std::string command;
  std::filesystem::path suite;  // as a path of the working tree's
};

// Git cannot give a baseline's code. The message says why, and what to do.
class NotRecovered : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct RecoveredCode {
  std::unique_ptr<Worktree> worktree;
  Suite suite;
  std::string commit;
  bool has_later_edits = false;  // which were uncommitted when the baseline was saved
  bool is_confirmed = false;     // as the code that gave the figures; otherwise only likely
};

// Checks out and builds the code of `origin`, to stand in for `current`. Throws NotRecovered, or
// another error when the code is there and does not build.
RecoveredCode RecoverCode(const Origin& origin, const std::filesystem::path& baseline,
                          const Suite& current, const BaseBuild& build);

}  // namespace clgate
