#include "gate/remote/link.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "gate/remote/messages.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/text.hpp"

namespace clgate::remote {
namespace {

constexpr std::chrono::milliseconds kPollStep{100};
constexpr std::chrono::seconds kTimeToSayWaiting{5};
constexpr size_t kMostLoginBytes = size_t{1} << 20U;

// Reads on, so that the command is not held up by what it still has to say. It reaps nothing, and
// lets no interrupt throw.
bool EndsWithin(const Child& command, Seconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::array<char, 65536> dropped{}; std::chrono::steady_clock::now() < deadline;) {
    siginfo_t ended{};
    if (waitid(P_PID, static_cast<id_t>(command.id()), &ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        ended.si_pid != 0)
      return true;
    if (recv(command.socket(), dropped.data(), dropped.size(), MSG_DONTWAIT) <= 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
}

}  // namespace

// One word serves both the commands that take words, as srun does, and those that take a line.
Link::Link(Route route)
    : route_(std::move(route)),
      command_({{"sh", "-c", std::string(Trim(route_.command)) + " sh"}}, Child::Role::kPiped) {}

// The end of its input makes the agent clean up. SIGTERM makes srun give up a job that still waits.
Link::~Link() {
  shutdown(command_.input_socket(), SHUT_WR);
  if (has_answered_ && fault_.empty() && EndsWithin(command_, std::chrono::seconds(10))) return;
  if (EndsWithin(command_, kPollStep)) return;
  for (const pid_t process : WithDescendants({command_.id()})) kill(process, SIGTERM);
  EndsWithin(command_, std::chrono::seconds(3));
}

void Link::Write(std::string_view bytes) {
  while (!bytes.empty()) Exchange(bytes);
}

std::string Link::ReadLineAfter(std::string_view mark) {
  for (std::string_view nothing;; Exchange(nothing)) {
    const size_t start = text_.find(mark);
    const size_t end = text_.find('\n', start);
    if (end != std::string::npos) {
      std::string rest = text_.substr(start + mark.size(), end - start - mark.size());
      if (rest.ends_with('\r'))
        Fail("the command gives it a terminal, which alters what is sent. Leave out -t or --pty");
      text_.erase(0, end + 1);
      has_answered_ = true;
      return rest;
    }
    if (text_.size() > kMostLoginBytes) Fail("the command starts no shell");
  }
}

void Link::BeginFrames(std::function<void(const Frame&)> on_side_frame) {
  on_side_frame_ = std::move(on_side_frame);
  Take(std::exchange(text_, ""));
}

Frame Link::ReadFrame() {
  for (std::string_view nothing; frames_.empty();) Exchange(nothing);
  Frame frame = std::move(frames_.front());
  frames_.pop_front();
  return frame;
}

void Link::Fail(const std::string& cause) {
  if (fault_.empty()) fault_ = cause;
  Throw({.message =
             fmt::format("{} {}: {}", has_answered_ ? "lost" : "cannot reach", route_.name, fault_),
         .detail = PrivateText("\n  The command is: " + Printable(route_.command)),
         .machine = route_.name});
}

// It counts its polls and not the clock, which also runs while the user has suspended clgate.
void Link::Exchange(std::string_view& unsent) {
  if (!fault_.empty()) Fail(fault_);
  const Seconds limit = has_answered_ ? route_.link_timeout : route_.connect_timeout;
  for (std::chrono::milliseconds waited{0}; waited < limit; waited += kPollStep) {
    ThrowIfInterrupted();
    if (!has_answered_ && waited == kTimeToSayWaiting)
      std::cerr << "Waiting for " + Printable(route_.command) + '\n';
    std::array<pollfd, 2> watched = {
        {{command_.socket(), POLLIN, 0}, {command_.input_socket(), POLLOUT, 0}}};
    if (poll(watched.data(), unsent.empty() ? 1 : 2, kPollStep.count()) <= 0) continue;
    if (watched[0].revents != 0) {
      const std::optional<std::string> bytes = ReadSome(command_.socket());
      if (bytes == "") FailForEnd();
      return Take(bytes.value_or(""));
    }
    const ssize_t sent =
        send(command_.input_socket(), unsent.data(), unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0) return unsent.remove_prefix(static_cast<size_t>(sent));
    // It no longer reads, and may yet say why.
    if (errno != EAGAIN && errno != EINTR) std::this_thread::sleep_for(kPollStep);
  }
  Fail(fmt::format("it has not answered for {}. {} sets that limit", FormatDuration(limit),
                   has_answered_ ? "--link-timeout" : "--connect-timeout"));
}

void Link::Take(const std::string& bytes) {
  if (!on_side_frame_) {
    text_ += bytes;
    return;
  }
  parser_.Add(bytes);
  try {
    while (std::optional<Frame> frame = parser_.Next()) {
      if (frame->kind < FrameKind::kLastWords) {
        frames_.push_back(std::move(*frame));
      } else if (frame->kind != FrameKind::kHeartbeat) {
        on_side_frame_(*frame);
      }
    }
  } catch (const wire::Garbled& error) {
    Fail(error.what());
  }
}

void Link::FailForEnd() {
  const std::optional<Ending> ending = command_.WaitFor(std::chrono::seconds(2));
  std::string cause = "the command of --on " + (ending ? ending->Text() : "closed its output");
  if (!has_answered_ && ending && ending->succeeded())
    cause += ". It must pass its standard input on, as `docker run -i` does";
  Fail(cause);
}

}  // namespace clgate::remote
