#include "gate/suites/first_dialect.hpp"

#include <nlohmann/json.hpp>

namespace clgate::first_dialect {

bool IsSpokenIn(const Json& greeting) { return !greeting.contains("capabilities"); }

worker::Greeting GreetingIn(const Json& greeting) {
  worker::Greeting adapted = worker::GreetingIn(greeting);
  if (greeting.at("context").value("spacer", false))
    adapted.capabilities.insert(worker::Capability::kSpacer);
  return adapted;
}

}  // namespace clgate::first_dialect
