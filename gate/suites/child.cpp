#include "gate/suites/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <set>
#include <thread>

#include "gate/suites/interrupt.hpp"
#include "protocol/variables.hpp"

namespace clgate {
namespace {

constexpr int kCannotStart = 127;  // as in the shell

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

std::set<const Child*> all_children;

// A shell that starts clgate by exec leaves it its own children, such as those of `>(tee log)`.
const std::set<pid_t>& InheritedChildren() {
  static const std::vector<pid_t> kAtFirstCall = ChildrenOf(getpid());
  static const std::set<pid_t> kChildren(kAtFirstCall.begin(), kAtFirstCall.end());
  return kChildren;
}

bool IsCrash(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE}, signal) > 0;
}

// Calls `has_ended` until it says so. A process that is stuck in a GPU's kernel driver may never
// die.
template <typename Test>
void AwaitDeath(Test has_ended) {
  const auto deadline = std::chrono::steady_clock::now() + kTimeToDie;
  while (!has_ended() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

// Holds SIGCHLD back while it lives, so that a child cannot end unseen just before a wait.
class ChildSignal {
 public:
  ChildSignal() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals_, &before_);
  }
  ChildSignal(const ChildSignal&) = delete;
  ChildSignal& operator=(const ChildSignal&) = delete;
  ~ChildSignal() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

  // `patience` is under a second.
  void Await(Seconds patience) const {
    const timespec limit{0, std::chrono::duration_cast<std::chrono::nanoseconds>(patience).count()};
    sigtimedwait(&signals_, nullptr, &limit);
  }

 private:
  sigset_t signals_{}, before_{};
};

void Connect(Descriptor& near, Descriptor& far) {
  std::array<int, 2> ends{};
  RequireSuccess(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  near = {ends[0], "socketpair"};
  far = {ends[1], "socketpair"};
  const int on = 1;
  RequireSuccess(setsockopt(ends[0], SOL_SOCKET, SO_PASSCRED, &on, sizeof(on)), "setsockopt");
}

void KillAll(const std::vector<pid_t>& roots) {
  for (const pid_t process : WithDescendants(roots)) kill(process, SIGKILL);
}

}  // namespace

Ending Ending::Of(int status) {
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)}
                             : Ending{.exit_code = WEXITSTATUS(status)};
}

std::string Ending::Text() const {
  if (signal == 0) return fmt::format("exited with code {}", exit_code);
  return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
}

Child::Child(const ChildCommand& command, Role role, Reach reach)
    : role_(role),
      has_group_(reach == Reach::kDescendants &&
                 (role != Role::kShared || isatty(STDIN_FILENO) == 0)) {
  DeferInterrupts();
  ThrowIfInterrupted();
  InheritedChildren();
  if (command.takes_input && role != Role::kShared) input_.emplace();
  Descriptor far_socket, far_input;
  if (role == Role::kWorker || role == Role::kPiped) Connect(socket_, far_socket);
  // One of its own, since ssh makes its output non-blocking, which would change a shared input too.
  if (role == Role::kPiped) Connect(input_socket_, far_input);
  // A process whose parent ends then becomes clgate's own child, and not that of init.
  if (reach == Reach::kDescendants) prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t parent = getpid();
  id_ = RequireSuccess(fork(), "fork");
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kCannotStart);
    Become(command, far_socket.number(), far_input.number());
  }
  if (has_group_) setpgid(id_, id_);  // on both sides, since either may run first
  if (reach == Reach::kDescendants) watch_.emplace(id_);
  all_children.insert(this);
}

// clgate has one thread, so the child may allocate before exec.
void Child::Become(ChildCommand command, int far_socket, int far_input) const {
  if (has_group_) setpgid(0, 0);
  // Outside the terminal's own group, a write to it could stop the process.
  if (has_group_ && (role_ == Role::kShown || role_ == Role::kShared))
    std::signal(SIGTTOU, SIG_IGN);
  if (role_ == Role::kWorker) {
    command.environment[worker::kChannelVariable] = std::to_string(dup(far_socket));
  }
  if (role_ == Role::kPiped) {
    dup2(far_input, STDIN_FILENO);
    dup2(far_socket, STDOUT_FILENO);
  } else if (role_ != Role::kShared) {
    dup2(input_ ? input_->descriptor() : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output_.descriptor(), STDOUT_FILENO);
    if (role_ != Role::kShown) dup2(errors_.descriptor(), STDERR_FILENO);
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
  const auto is_other_suite = [&](const Child* child) { return child != this && child->watch_; };
  // An orphan does not tell whose it was, so orphans end with the last suite's process.
  if (watch_ && std::ranges::none_of(all_children, is_other_suite)) {
    AwaitDeath([&] {
      const std::vector<pid_t> orphans = LivingOrphans();
      KillAll(orphans);
      return orphans.empty();
    });
    prctl(PR_SET_CHILD_SUBREAPER, 0);  // a build may leave a server behind on purpose
  }
  all_children.erase(this);
}

std::vector<pid_t> Child::LivingOrphans() {
  std::vector<pid_t> orphans = ChildrenOf(getpid());
  std::erase_if(orphans, [&](pid_t process) {
    const auto has_started_it = [&](const Child* child) {
      return child->id_ == process || (child->watch_ && child->watch_->id() == process) ||
             (child->input_ && child->input_->feeder() == process);
    };
    if (InheritedChildren().contains(process) || std::ranges::any_of(all_children, has_started_it))
      return true;
    int status = 0;
    if (waitpid(process, &status, WNOHANG) == 0) return false;
    const Ending ending = Ending::Of(status);
    if (IsCrash(ending.signal) || ending.exit_code != 0) failed_orphans_[process] = ending;
    return true;
  });
  return orphans;
}

std::vector<pid_t> Child::Processes() {
  std::vector<pid_t> roots = LivingOrphans();
  if (!ending_) roots.push_back(id_);
  std::vector<pid_t> processes = WithDescendants(roots);
  if (watch_) watch_->List(processes);
  return processes;
}

void Child::DropOldestOutput() {
  output_.DropOldest();
  errors_.DropOldest();
}

// The process stops before its group. In vfork it could never stop once its own child has.
void Child::Stop() {
  if (ending_) return;
  kill(id_, SIGSTOP);
  Reap(WUNTRACED);
  Signal(SIGSTOP);
}

void Child::Continue() const { Signal(SIGCONT); }

void Child::Kill() const { Signal(SIGKILL); }

Ending Child::KillAndWait() {
  if (ending_) return *ending_;
  KillAll({id_});
  Kill();
  AwaitDeath([&] { return waitpid(id_, nullptr, WNOHANG) != 0; });
  return ending_.emplace(Ending{.signal = SIGKILL});
}

Ending Child::Wait() {
  while (!ending_) Reap(0);
  return *ending_;
}

std::optional<Ending> Child::WaitFor(Seconds patience) {
  constexpr Seconds kLongestSleep{0.1};
  const ChildSignal ends;
  const auto start = std::chrono::steady_clock::now();
  const auto left = [&]() -> Seconds {
    return patience - (std::chrono::steady_clock::now() - start);
  };
  for (Reap(WNOHANG); !ending_ && left() > Seconds::zero(); Reap(WNOHANG)) {
    DropOldestOutput();
    ends.Await(std::min(left(), kLongestSleep));
  }
  DropOldestOutput();
  return ending_;
}

void Child::Signal(int number) const {
  if (!ending_) kill(has_group_ ? -id_ : id_, number);
}

void Child::Reap(int options) {
  ThrowIfInterrupted();
  if (ending_) return;
  int status = 0;
  const pid_t changed = waitpid(id_, &status, options);
  if (changed < 0 && errno != EINTR) RequireSuccess(changed, "waitpid");
  if (changed == id_ && !WIFSTOPPED(status)) ending_ = Ending::Of(status);
  ThrowIfInterrupted();
  if (ending_ && input_) input_->RequireWhole();
}

}  // namespace clgate
