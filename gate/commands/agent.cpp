#include "gate/remote/agent.hpp"

#include <iostream>

#include "gate/commands/commands.hpp"
#include "gate/remote/start_agent.hpp"

namespace clgate::commands {

ExitCode Agent(CommandLine& line) {
  bool tells_protocol = false;
  line.AddFlag("--protocol", "Print the name of the messages that it speaks", tells_protocol);
  line.Parse();

  if (tells_protocol) {
    std::cout << remote::ProtocolName() << '\n';
  } else {
    remote::RunAgent();
  }
  return ExitCode::kPass;
}

}  // namespace clgate::commands
