#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

namespace clgate {

// Progress on standard error: one redrawn line on a terminal, occasional plain lines in a log.
class Progress {
 public:
  // `later_steps` are left to other processes, and count for the ETA.
  explicit Progress(size_t steps = 0, size_t later_steps = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Clear(); }

  // Says that `doing` starts, with `done` steps behind it.
  void Show(size_t done, std::string_view doing);

  // For work whose number of steps is not known.
  void Say(const std::string& line);

  // Makes way for other output.
  void Clear();

 private:
  using Clock = std::chrono::steady_clock;

  size_t steps_, later_steps_;
  bool on_terminal_;
  bool line_is_drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_log_line_ = start_;
};

// Whether escape codes suit this file descriptor.
bool IsTerminal(int descriptor);

}  // namespace clgate
