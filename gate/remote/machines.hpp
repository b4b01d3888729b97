#pragma once

#include <functional>
#include <vector>

#include "gate/remote/remote_machine.hpp"

namespace clgate {

// The machines that the user has named. With none, all work is done here.
struct Machines {
  std::vector<remote::Route> routes = {};
  // Each route then judges a shard of the cases, and not all of them.
  bool share_cases = false;
  std::vector<std::filesystem::path> sent = {};

  // The suite, bound to one of the machines.
  Suite Bind(Suite suite, size_t index = 0) const;

  // Where one machine's files go, of all that the user has asked for in `folder`.
  std::filesystem::path FolderFor(size_t index, const std::filesystem::path& folder) const;

  // Does the work for each machine, one after another. It throws the first failure at the end.
  void InTurn(const std::function<void(size_t index)>& work) const;

  // Runs `gate` for each machine, side by side, and joins the outcomes. It gets the machine's
  // index, and options that make its gate a part of the whole. A machine that fails is a fault of
  // the verdict, unless it is the only one or the user is at fault: then this throws.
  GateOutcome JudgeOnEach(
      const GateOptions& options,
      const std::function<GateOutcome(size_t index, const GateOptions& own)>& gate) const;

  // That with GateLive. Each machine is connected for just this gate.
  GateOutcome Gate(const Suite& base, const Suite& next, const Policy& policy,
                   const GateOptions& options) const;
};

}  // namespace clgate
