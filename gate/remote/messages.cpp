#include "gate/remote/messages.hpp"

#include "io/error.hpp"

namespace clgate::remote {

Failure FailureOf(const std::exception& error) {
  return {dynamic_cast<const UsageError*>(&error) != nullptr, error.what(), DetailOf(error)};
}

void Throw(const Failure& failure) {
  if (failure.is_of_usage) throw UsageError(failure.message, failure.detail);
  throw Error(failure.message, failure.detail);
}

}  // namespace clgate::remote
