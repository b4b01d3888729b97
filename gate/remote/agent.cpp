#include "gate/remote/agent.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "gate/remote/agent_home.hpp"
#include "gate/remote/agent_work.hpp"
#include "gate/remote/messages.hpp"
#include "gate/suites/forked_process.hpp"
#include "gate/suites/interrupt.hpp"

// A forked process does the work. This one passes on what that says, sends heartbeats, and watches
// the link, so that it notices the link's end however busy the work is.
namespace clgate::remote {
namespace {

constexpr std::chrono::milliseconds kHeartbeat{500};

struct Pipe {
  Descriptor read_end, write_end;

  Pipe() {
    std::array<int, 2> ends{};
    RequireSuccess(pipe2(ends.data(), O_CLOEXEC), "pipe");
    read_end = {ends[0], "pipe"};
    write_end = {ends[1], "pipe"};
  }
};

void Say(FrameKind kind, const std::string& text = "") {
  WriteAll(STDOUT_FILENO, BytesOf({kind, wire::Encode(text)}));
}

// Returns whether the work has ended before the link.
bool Relay(int replies, int log) {
  std::array<pollfd, 3> watched = {
      {{STDIN_FILENO, POLLRDHUP, 0}, {log, POLLIN, 0}, {replies, POLLIN, 0}}};
  FrameParser parser;
  std::string line;
  for (auto beat = std::chrono::steady_clock::now();; ThrowIfInterrupted()) {
    if (std::chrono::steady_clock::now() >= beat) {
      Say(FrameKind::kHeartbeat);
      beat = std::chrono::steady_clock::now() + kHeartbeat;
    }
    if (poll(watched.data(), watched.size(), kHeartbeat.count()) <= 0) continue;
    if (watched[0].revents != 0) return false;
    if (watched[1].revents != 0) {
      const std::optional<std::string> text = ReadSome(log);
      if (text == "") watched[1].fd = -1;
      for (const char letter : text.value_or("")) {
        letter == '\n' ? Say(FrameKind::kLog, std::exchange(line, "")) : line.push_back(letter);
      }
    }
    if (watched[2].revents != 0) {
      const std::optional<std::string> bytes = ReadSome(replies);
      if (bytes == "") return true;
      parser.Add(bytes.value_or(""));
      while (const std::optional<Frame> frame = parser.Next())
        WriteAll(STDOUT_FILENO, BytesOf(*frame));
    }
  }
}

}  // namespace

void RunAgent() {
  DeferInterrupts();
  try {
    const AgentHome home;
    Pipe replies, log;
    ForkedProcess work([&] {
      const Descriptor requests(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "dup");
      dup2(Descriptor(open("/dev/null", O_RDONLY), "/dev/null").number(), STDIN_FILENO);
      dup2(log.write_end.number(), STDOUT_FILENO);
      dup2(log.write_end.number(), STDERR_FILENO);
      replies.read_end = {};
      log.read_end = {};
      Serve(home, requests.number(), replies.write_end.number());
    });
    replies.write_end = {};
    log.write_end = {};
    if (Relay(replies.read_end.number(), log.read_end.number()))
      Say(FrameKind::kLastWords, "clgate there " + work.Wait().Text());
  } catch (const std::exception& error) {
    Say(FrameKind::kLastWords, error.what());
  }
}

}  // namespace clgate::remote
