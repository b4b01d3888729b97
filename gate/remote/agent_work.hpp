#pragma once

#include "gate/remote/agent_home.hpp"

namespace clgate::remote {

// Answers the frames from one descriptor on the other, until the first ends.
void Serve(const AgentHome& home, int requests, int replies);

}  // namespace clgate::remote
