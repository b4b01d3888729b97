#pragma once

#include "gate/remote/agent_home.hpp"
#include "gate/suites/suite.hpp"

namespace clgate::remote {

// Turns the suites that an agent is sent into ones that run on its machine.
class ArrivedSuites {
 public:
  explicit ArrivedSuites(const AgentHome& home) : home_(&home) {}

  // A program is recorded only the first time. Throws if the suite cannot start here.
  Suite Prepared(Suite sent);
  void ForgetRecordings() { recorded_.clear(); }

 private:
  const AgentHome* home_;
  std::map<std::string, Suite> recorded_;  // by the suite as it was sent
};

}  // namespace clgate::remote
