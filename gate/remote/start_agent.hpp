#pragma once

#include <string_view>

#include "gate/remote/link.hpp"

namespace clgate::remote {

// Names the messages that this build speaks. An installed clgate serves only if it has the same.
std::string_view ProtocolName();

// Has the shell at the end of the link start `clgate agent`. That is a copy of this very clgate
// where it fits the machine, which is sent if need be, and otherwise an installed one. Throws a
// UsageError that says what to install.
void StartAgent(Link& link, const Route& route);

}  // namespace clgate::remote
