#include "gate/remote/messages.hpp"

#include "io/error.hpp"

namespace clgate::remote {
namespace {

struct OfMachine {
  std::string machine;
};

template <typename Kind>
struct MachineError : Kind, OfMachine {
  explicit MachineError(const Failure& failure)
      : Kind(failure.message, failure.detail), OfMachine{failure.machine} {}
};

}  // namespace

Failure Failure::On(const std::string& name) const {
  return {is_of_usage, "on " + name + ": " + message, detail, name};
}

Failure FailureOf(const std::exception& error) {
  const auto* named = dynamic_cast<const OfMachine*>(&error);
  return {dynamic_cast<const UsageError*>(&error) != nullptr, error.what(), DetailOf(error),
          named != nullptr ? named->machine : ""};
}

void Throw(const Failure& failure) {
  if (failure.is_of_usage) throw MachineError<UsageError>(failure);
  throw MachineError<Error>(failure);
}

}  // namespace clgate::remote
