#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/suites/captured_output.hpp"
#include "gate/suites/descendants.hpp"
#include "gate/suites/standard_input.hpp"
#include "io/quantity.hpp"

// All of clgate's POSIX process handling.
namespace clgate {

// Variables that are set on top of clgate's own.
using Environment = std::map<std::string, std::string>;

struct ChildCommand {
  std::vector<std::string> words;
  Environment environment = {};
  std::filesystem::path folder = ".";
  bool takes_input = false;  // it reads clgate's standard input, from the start
};

struct Ending {
  int exit_code = 0;
  int signal = 0;

  bool succeeded() const { return exit_code == 0 && signal == 0; }

  // Of a process that has ended with this status of waitpid's.
  static Ending Of(int status);

  // "exited with code 3", or "was killed by signal 11 (Segmentation fault)".
  std::string Text() const;
};

// A process that never outlives this object, nor clgate. It gets none of git's repository
// variables.
class Child {
 public:
  enum class Role {
    kCaptured,  // its standard output and error are kept
    kShown,     // its standard error is ours
    kShared,    // its standard input, output and error are ours
    kWorker,    // captured, with a socket
    kPiped,     // its standard input and output are sockets, and its standard error is ours
  };

  // With kDescendants, all that the process starts is stopped with it, and ends with it. That needs
  // a process group, which cannot read the terminal, and a build may have to ask for a password.
  enum class Reach { kProcess, kDescendants };

  Child(const ChildCommand& command, Role role, Reach reach = Reach::kProcess);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }
  int socket() const { return socket_.number(); }
  // With Role::kPiped, this is for writing, and the other is for reading.
  int input_socket() const { return input_socket_.number(); }

  // Returns once the process has stopped, or ended.
  void Stop();
  void Continue() const;
  void Kill() const;
  Ending KillAndWait();

  Ending Wait();
  std::optional<Ending> WaitFor(Seconds patience);

  // The process and all that it has started, as far as they still run. Call it often while the
  // child is the only one: a process that detaches itself is known only from here.
  std::vector<pid_t> Processes();
  // How those ended that their parents had left, and that then failed by themselves.
  const std::map<pid_t, Ending>& failed_orphans() const { return failed_orphans_; }

  const CapturedOutput& output() const { return output_; }
  const CapturedOutput& errors() const { return errors_; }
  // Bounds the memory of both. WaitFor does so by itself.
  void DropOldestOutput();

 private:
  [[noreturn]] void Become(ChildCommand command, int far_socket, int far_input) const;
  void Signal(int number) const;
  void Reap(int options);
  std::vector<pid_t> LivingOrphans();

  Role role_;
  bool has_group_;
  pid_t id_ = 0;
  std::optional<Ending> ending_;
  std::map<pid_t, Ending> failed_orphans_;
  CapturedOutput output_, errors_;
  Descriptor socket_, input_socket_;
  std::optional<RepeatedInput> input_;
  std::optional<DeathWatch> watch_;  // with Reach::kDescendants
};

}  // namespace clgate
