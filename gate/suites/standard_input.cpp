#include "gate/suites/standard_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// The size of the program's pipe. A pipe of one page has room only when it is empty.
constexpr int kPageBytes = 4096;

off_t furthest_in_file = 0;  // that a program has read, where the input is a file
Descriptor spool_file;       // what programs have read, where it is a pipe or a socket

int Spool() {
  if (spool_file.number() < 0) spool_file = Descriptor::OfUnnamedFile();
  return spool_file.number();
}

bool IsInputAStream() {
  struct stat input {};
  return fstat(STDIN_FILENO, &input) == 0 && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode));
}

// Two programs may run at once, so their feeders take turns at the spool and the input.
void LockSpool(int spool, short type) {
  struct flock whole {};
  whole.l_type = type;
  while (fcntl(spool, F_SETLKW, &whole) != 0 && errno == EINTR) {
  }
}

void AwaitEvent(int descriptor, short event, int timeout_ms = -1) {
  pollfd watched{descriptor, event, 0};
  while (poll(&watched, 1, timeout_ms) < 0 && errno == EINTR) {
  }
}

// Copies the start of the input into the pipe, without taking it. Returns as `read` does.
ssize_t PeekInto(int pipe, bool is_socket) {
  if (!is_socket) return tee(STDIN_FILENO, pipe, kPageBytes, SPLICE_F_NONBLOCK);
  std::array<char, kPageBytes> page{};
  const ssize_t count = recv(STDIN_FILENO, page.data(), page.size(), MSG_PEEK | MSG_DONTWAIT);
  return count > 0 ? write(pipe, page.data(), static_cast<size_t>(count)) : count;
}

// Feeds the pipe a page at a time, first from the spool. Returns whether the input was whole.
bool Feed(int pipe, int spool, bool is_socket) {
  constexpr int kLookAgainMs = 50;  // another feeder may have taken what came
  std::array<char, kPageBytes> page{};
  for (off_t fed = 0;;) {
    LockSpool(spool, F_WRLCK);
    ssize_t count = pread(spool, page.data(), page.size(), fed);
    count = count > 0 ? write(pipe, page.data(), static_cast<size_t>(count))
                      : PeekInto(pipe, is_socket);
    const bool must_wait = count < 0 && errno == EAGAIN;
    LockSpool(spool, F_UNLCK);
    if (must_wait) {
      AwaitEvent(STDIN_FILENO, POLLIN, kLookAgainMs);
      continue;
    }
    if (count <= 0) return count == 0;

    AwaitEvent(pipe, POLLOUT);
    fed += count;
    LockSpool(spool, F_WRLCK);
    if (const off_t missing = fed - lseek(spool, 0, SEEK_END); missing > 0) {
      const auto bytes = static_cast<size_t>(missing);
      if (read(STDIN_FILENO, page.data(), bytes) != missing ||
          write(spool, page.data(), bytes) != missing)
        return false;
    }
    LockSpool(spool, F_UNLCK);
  }
}

}  // namespace

RepeatedInput::RepeatedInput() {
  struct stat input {};
  const bool is_given = fstat(STDIN_FILENO, &input) == 0 && isatty(STDIN_FILENO) == 0;
  if (!IsInputAStream()) {
    input_ = {open(is_given ? "/proc/self/fd/0" : "/dev/null", O_RDONLY | O_CLOEXEC),
              "cannot open the standard input again"};
    lseek(input_.number(), lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET);
    return;
  }
  const int spool = Spool();
  std::array<int, 2> ends{};
  RequireSuccess(pipe2(ends.data(), O_CLOEXEC), "pipe");
  input_ = {ends[0], "pipe"};
  const Descriptor fed_end(ends[1], "pipe");
  RequireSuccess(fcntl(ends[1], F_SETPIPE_SZ, kPageBytes), "cannot size a pipe");
  feeder_ = RequireSuccess(fork(), "fork");
  if (feeder_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(ends[1], STDOUT_FILENO);
  dup2(spool, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  _exit(Feed(STDOUT_FILENO, STDERR_FILENO, S_ISSOCK(input.st_mode)) ? 0 : 1);
}

RepeatedInput::~RepeatedInput() {
  if (input_.number() >= 0)
    furthest_in_file = std::max(furthest_in_file, lseek(input_.number(), 0, SEEK_CUR));
  if (feeder_ == 0) return;
  LockSpool(Spool(), F_WRLCK);  // so that the feeder holds no page that the spool lacks
  kill(feeder_, SIGKILL);
  waitpid(feeder_, nullptr, 0);
  LockSpool(Spool(), F_UNLCK);
}

void RepeatedInput::RequireWhole() {
  int status = 0;
  if (feeder_ == 0 || waitpid(feeder_, &status, WNOHANG) != feeder_) return;
  feeder_ = 0;
  if (status != 0)
    throw UsageError(
        "cannot keep the standard input for the program's next run. Is the temporary folder full?");
}

void ShareInputWithForks() {
  if (IsInputAStream()) Spool();
}

std::string InputReadSoFar() {
  constexpr off_t kMostBytes = off_t{1} << 20U;
  const bool is_spooled = spool_file.number() >= 0;
  const off_t start = is_spooled ? 0 : lseek(STDIN_FILENO, 0, SEEK_CUR);
  const off_t length =
      is_spooled ? lseek(Spool(), 0, SEEK_END) : furthest_in_file - std::max(start, off_t{0});
  std::string text(static_cast<size_t>(std::clamp(length, off_t{0}, kMostBytes)), '\0');
  if (text.empty() ||
      pread(is_spooled ? Spool() : STDIN_FILENO, text.data(), text.size(), start) < 0)
    return "";
  return text;
}

void RequireRepeatable(const std::vector<std::string>& arguments) {
  for (const std::string& word : arguments) {
    const std::filesystem::path path = word.substr(word.starts_with('-') ? word.find('=') + 1 : 0);
    std::error_code absent;
    if (!std::filesystem::is_fifo(path, absent) || path.string().starts_with("/dev/std")) continue;
    // The link to an open descriptor has the permissions that it was opened with.
    const auto mode = std::filesystem::symlink_status(path, absent).permissions();
    if ((mode & std::filesystem::perms::owner_read) == std::filesystem::perms::none) continue;
    throw UsageError(
        "an argument names a pipe, which only the program's first run could read. Put its content "
        "in a file, or give it as the standard input",
        PrivateText(": " + Printable(word)));
  }
}

}  // namespace clgate
