#pragma once

#include "protocol/messages.hpp"

// Workers from before greetings had a list of capabilities still serve as a base. All that is
// particular to them is here.
namespace clgate::first_dialect {

bool IsSpokenIn(const Json& greeting);

// With the capabilities that such a worker shows in other ways.
worker::Greeting GreetingIn(const Json& greeting);

}  // namespace clgate::first_dialect
