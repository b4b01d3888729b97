#include "io/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "io/arguments.hpp"
#include "io/quantity.hpp"

namespace clgate {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr std::chrono::seconds kLogInterval{5};

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(size_t steps, size_t later_steps)
    : steps_(steps), later_steps_(later_steps), on_terminal_(IsTerminal(STDERR_FILENO)) {}

void Progress::Show(size_t done, std::string_view doing) {
  const Clock::time_point now = Clock::now();
  std::string line = fmt::format("[{}/{}", done + 1, steps_);
  if (done > 0) {
    const double share_left =
        static_cast<double>(steps_ + later_steps_ - done) / static_cast<double>(done);
    line += fmt::format(", ETA {:.0f} s", std::ceil(Seconds(now - start_).count() * share_left));
  }
  Say(fmt::format("{}] {}", line, doing));
}

void Progress::Say(const std::string& line) {
  if (on_terminal_) {
    // A line that wraps cannot be erased.
    std::cerr << kEraseLine << line.substr(0, TerminalColumns() - 1);
    line_is_drawn_ = true;
  } else if (Clock::now() >= next_log_line_) {
    std::cerr << line + '\n';
    next_log_line_ = Clock::now() + kLogInterval;
  }
}

void Progress::Clear() {
  if (line_is_drawn_) std::cerr << kEraseLine;
  line_is_drawn_ = false;
}

bool IsTerminal(int descriptor) {
  return isatty(descriptor) != 0 && EnvironmentValue("TERM") != "dumb";
}

}  // namespace clgate
