#include "gate/suites/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include "gate/suites/interrupt.hpp"
#include "io/text.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

constexpr int kCannotStart = 127;  // as in the shell
constexpr size_t kTailLines = 20;
constexpr std::chrono::seconds kTimeToDie{30};

// Git sets these for a hook. A child that kept them would work on the user's index and repository,
// whatever folder it started in. They are `git rev-parse --local-env-vars`, without the two that
// only carry `git -c`, which git hands to submodules too.
constexpr std::array kRepositoryVariables = {"GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                             "GIT_COMMON_DIR",
                                             "GIT_CONFIG",
                                             "GIT_DIR",
                                             "GIT_GRAFT_FILE",
                                             "GIT_IMPLICIT_WORK_TREE",
                                             "GIT_INDEX_FILE",
                                             "GIT_INTERNAL_SUPER_PREFIX",
                                             "GIT_NO_REPLACE_OBJECTS",
                                             "GIT_OBJECT_DIRECTORY",
                                             "GIT_PREFIX",
                                             "GIT_REPLACE_REF_BASE",
                                             "GIT_SHALLOW_FILE",
                                             "GIT_WORK_TREE"};

int Require(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

// Kills a process group at SIGHUP, which it also gets when clgate dies, even of SIGKILL.
pid_t StartGroupKiller(pid_t group) {
  const pid_t parent = getpid();
  sigset_t hang_up;
  sigset_t before;
  sigemptyset(&hang_up);
  sigaddset(&hang_up, SIGHUP);
  sigprocmask(SIG_BLOCK, &hang_up, &before);
  const pid_t killer = fork();
  if (killer == 0) {
    setpgid(0, 0);
    closefrom(0);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (int caught = 0; getppid() == parent) sigwait(&hang_up, &caught);
    kill(-group, SIGKILL);
    _exit(0);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return Require(killer, "fork");
}

}  // namespace

std::string Ending::Text() const {
  if (signal == 0) return fmt::format("exited with code {}", exit_code);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

Child::Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void Child::Descriptor::Own(int number) { number_ = Require(number, "cannot open a descriptor"); }

std::string Child::Descriptor::Content() const {
  std::string content;
  std::array<char, 4096> block{};
  for (;;) {
    const ssize_t count =
        pread(number_, block.data(), block.size(), static_cast<off_t>(content.size()));
    if (count <= 0) return content;
    content.append(block.data(), static_cast<size_t>(count));
  }
}

Child::Child(const ChildCommand& command, Role role, Reach reach) : role_(role), reach_(reach) {
  DeferInterrupts();
  ThrowIfInterrupted();
  // Files and not pipes, so that a child that prints a lot never blocks.
  output_.Own(memfd_create("output", MFD_CLOEXEC));
  errors_.Own(memfd_create("errors", MFD_CLOEXEC));
  Descriptor far_socket;
  if (role == Role::kWorker) {
    std::array<int, 2> ends{};
    Require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    socket_.Own(ends[0]);
    far_socket.Own(ends[1]);
    const int on = 1;
    Require(setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &on, sizeof(on)), "setsockopt");
  }
  const pid_t parent = getpid();
  id_ = Require(fork(), "fork");
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kCannotStart);
    Become(command, far_socket.number());
  }
  if (reach == Reach::kProcess) return;
  setpgid(id_, id_);  // on both sides, since either may run first
  killer_ = StartGroupKiller(id_);
}

// clgate has one thread, so the child may allocate before exec.
void Child::Become(ChildCommand command, int far_socket) const {
  if (reach_ == Reach::kDescendants) {
    setpgid(0, 0);
    std::signal(SIGTTOU, SIG_IGN);  // so that it may still write to the terminal
  }
  if (role_ == Role::kWorker) {
    command.environment[worker::kChannelVariable] = std::to_string(dup(far_socket));
  }
  if (role_ != Role::kShared) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output_.number(), STDOUT_FILENO);
    if (role_ != Role::kShown) dup2(errors_.number(), STDERR_FILENO);
  }
  for (const char* name : kRepositoryVariables) unsetenv(name);
  for (const auto& [name, value] : command.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> argv(command.words.size() + 1);
  std::ranges::transform(command.words, argv.begin(),
                         [](std::string& word) { return word.data(); });
  if (chdir(command.folder.c_str()) == 0) execvp(argv[0], argv.data());
  fmt::print(stderr, "cannot start {}: {}\n", command.words[0], std::strerror(errno));
  _exit(kCannotStart);
}

Child::~Child() {
  KillAndWait();
  if (killer_ == 0) return;
  kill(killer_, SIGHUP);
  waitpid(killer_, nullptr, 0);
}

void Child::Stop() {
  Signal(SIGSTOP);
  Reap(WUNTRACED);
}

void Child::Continue() const { Signal(SIGCONT); }

void Child::Kill() const { Signal(SIGKILL); }

Ending Child::KillAndWait() {
  if (ending_) return *ending_;
  Kill();
  // A process that is stuck in a GPU's kernel driver may never die.
  const auto deadline = std::chrono::steady_clock::now() + kTimeToDie;
  while (waitpid(id_, nullptr, WNOHANG) == 0 && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return ending_.emplace(Ending{.signal = SIGKILL});
}

Ending Child::Wait() {
  while (!ending_) Reap(0);
  return *ending_;
}

std::optional<Ending> Child::WaitFor(Seconds patience) {
  const auto start = std::chrono::steady_clock::now();
  for (Reap(WNOHANG); !ending_ && std::chrono::steady_clock::now() - start < patience;
       Reap(WNOHANG)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return ending_;
}

void Child::Signal(int number) const {
  if (!ending_) kill(reach_ == Reach::kDescendants ? -id_ : id_, number);
}

void Child::Reap(int options) {
  ThrowIfInterrupted();
  if (ending_) return;
  int status = 0;
  const pid_t changed = waitpid(id_, &status, options);
  if (changed < 0 && errno != EINTR) Require(changed, "waitpid");
  if (changed == id_ && WIFEXITED(status)) ending_ = {.exit_code = WEXITSTATUS(status)};
  if (changed == id_ && WIFSIGNALED(status)) ending_ = {.signal = WTERMSIG(status)};
  ThrowIfInterrupted();
}

std::string LogTail(const std::string& log) {
  if (Trim(log).empty()) return "";
  const std::vector<std::string_view> lines = Split(Trim(log), '\n');
  std::string tail;
  for (size_t i = lines.size() - std::min(lines.size(), kTailLines); i < lines.size(); ++i) {
    tail += "\n  " + Printable(lines[i]);
  }
  return tail;
}

}  // namespace clgate
