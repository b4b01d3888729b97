#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace clgate {

// A file of /proc/PROCESS. Empty for a process that has ended, or that we may not look into.
std::string ProcessFile(pid_t process, const std::string& name);

// Linux lists them oldest first.
std::vector<pid_t> ThreadsOf(pid_t process);
std::vector<pid_t> ChildrenOf(pid_t process);

// These processes, and all below them.
std::vector<pid_t> WithDescendants(std::vector<pid_t> processes);

// A process that kills a program when this object ends, or clgate dies, even of SIGKILL.
class DeathWatch {
 public:
  explicit DeathWatch(pid_t group);
  DeathWatch(const DeathWatch&) = delete;
  DeathWatch& operator=(const DeathWatch&) = delete;
  ~DeathWatch();

  pid_t id() const { return id_; }

  // Names the program's processes, which may have left its group. It replaces the earlier list.
  void List(const std::vector<pid_t>& processes);

 private:
  pid_t* listed_;  // shared with the watching process; it ends with 0
  pid_t id_;
};

}  // namespace clgate
