#include "gate/suites/interrupt.hpp"

#include <csignal>
#include <exception>
#include <utility>
#include <vector>

namespace clgate {
namespace {

struct Interrupted {};

volatile std::sig_atomic_t caught_signal = 0;

}  // namespace

void DeferInterrupts() {
  static bool are_deferred = false;
  if (std::exchange(are_deferred, true)) return;
  // All that end a process by default and can be caught, but for those of a faulty instruction. A
  // real abort() ends the process all the same.
  std::vector<int> numbers = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGALRM,
                              SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU,   SIGVTALRM,
                              SIGPROF, SIGIO,   SIGPWR,  SIGSTKFLT, SIGABRT};
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) numbers.push_back(number);
  for (const int number : numbers) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = [](int caught) {
      if (caught_signal == 0) caught_signal = caught;
    };
    // A second Ctrl-C ends the process at once. Other signals may come twice unasked.
    action.sa_flags = number == SIGINT ? static_cast<int>(SA_RESETHAND) : 0;
    sigaction(number, &action, nullptr);
  }
}

int RunInterruptibly(const std::function<int()>& body) {
  try {
    const int code = body();
    ThrowIfInterrupted();
    return code;
  } catch (const Interrupted&) {
    std::signal(caught_signal, SIG_DFL);
    return std::raise(caught_signal);
  }
}

void ThrowIfInterrupted() {
  // Destructors run git, and must be left to finish.
  if (caught_signal != 0 && std::uncaught_exceptions() == 0) throw Interrupted{};
}

}  // namespace clgate
