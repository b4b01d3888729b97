#include "gate/suites/descendants.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "io/descriptor.hpp"

namespace clgate {
namespace {

constexpr size_t kMostListed = 1023;
constexpr size_t kListBytes = (kMostListed + 1) * sizeof(pid_t);

}  // namespace

std::string ProcessFile(pid_t process, const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/{}/{}", process, name)).rdbuf();
  return text.str();
}

std::vector<pid_t> ThreadsOf(pid_t process) {
  std::vector<pid_t> threads;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", process), gone), end;
       thread != end; thread.increment(gone))
    threads.push_back(std::stoi(thread->path().filename()));
  return threads;
}

std::vector<pid_t> ChildrenOf(pid_t process) {
  std::vector<pid_t> children;
  for (const pid_t thread : ThreadsOf(process)) {
    std::ifstream list(fmt::format("/proc/{}/task/{}/children", process, thread));
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  return children;
}

std::vector<pid_t> WithDescendants(std::vector<pid_t> processes) {
  for (size_t i = 0; i < processes.size(); ++i)
    std::ranges::copy(ChildrenOf(processes[i]), std::back_inserter(processes));
  return processes;
}

DeathWatch::DeathWatch(pid_t group)
    : listed_(static_cast<pid_t*>(
          mmap(nullptr, kListBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (listed_ == MAP_FAILED) RequireSuccess(-1, "mmap");
  const pid_t parent = getpid();
  sigset_t hang_up;
  sigset_t before;
  sigemptyset(&hang_up);
  sigaddset(&hang_up, SIGHUP);
  sigprocmask(SIG_BLOCK, &hang_up, &before);
  id_ = fork();
  if (id_ == 0) {
    setpgid(0, 0);
    closefrom(0);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (int caught = 0; getppid() == parent) sigwait(&hang_up, &caught);
    kill(-group, SIGKILL);
    for (const pid_t* process = listed_; *process != 0; ++process) kill(*process, SIGKILL);
    _exit(0);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  RequireSuccess(id_, "fork");
}

DeathWatch::~DeathWatch() {
  List({});  // their numbers may have been given away by now
  kill(id_, SIGHUP);
  waitpid(id_, nullptr, 0);
  munmap(listed_, kListBytes);
}

void DeathWatch::List(const std::vector<pid_t>& processes) {
  *std::copy_n(processes.begin(), std::min(processes.size(), kMostListed), listed_) = 0;
}

}  // namespace clgate
