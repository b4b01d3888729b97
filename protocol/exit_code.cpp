#include "protocol/exit_code.hpp"

#include <csignal>
#include <iostream>

#include "io/error.hpp"

namespace clgate {

int RunProgram(std::string_view name, const std::function<ExitCode()>& body) {
  // A limit on file size is then a failed write, like a full disk. Children would inherit SIG_IGN.
  std::signal(SIGXFSZ, [](int) {});
  try {
    const ExitCode code = body();
    if (!std::cout.flush()) throw UsageError("cannot write to standard output");
    return static_cast<int>(code);
  } catch (const std::exception& error) {
    std::cerr << name << ": " << TerminalText(error) << '\n';
    const bool is_usage = dynamic_cast<const UsageError*>(&error) != nullptr;
    return static_cast<int>(is_usage ? ExitCode::kUsage : ExitCode::kBroken);
  }
}

}  // namespace clgate
