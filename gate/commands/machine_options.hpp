#pragma once

#include "gate/commands/command_line.hpp"
#include "gate/remote/machines.hpp"

namespace clgate {

// --on, and the options that go with it.
class MachineOptions {
 public:
  enum class Count { kOne, kSeveral, kSeveralOrSpread };

  void Declare(CommandLine& line, Count count);

  // Once the line is parsed. Throws UsageError.
  Machines Named() const;

 private:
  Count count_ = Count::kOne;
  std::vector<std::string> commands_, sent_;
  std::optional<int> spread_;
  remote::Route limits_;
};

// Throws UsageError if several machines would share the `name` of --machine.
void RequireOneIfNamed(const Machines& machines, const std::optional<std::string>& name);

}  // namespace clgate
