#include "gate/suites/standard_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "io/error.hpp"

namespace clgate {
namespace {

// The size of the program's pipe. A pipe of one page has room only when it is empty.
constexpr int kPageBytes = 4096;

// What programs have read so far of a pipe or a socket.
int Spool() {
  static const Descriptor kFile = Descriptor::OfUnnamedFile();
  return kFile.number();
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
  // Where the input was closed, one of clgate's own files may have its number.
  const bool is_given = fcntl(STDIN_FILENO, F_GETFD) == 0 && fstat(STDIN_FILENO, &input) == 0 &&
                        isatty(STDIN_FILENO) == 0;
  if (!is_given || !(S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode))) {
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

}  // namespace clgate
