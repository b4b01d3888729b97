#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/quantity.hpp"

// All of clgate's POSIX process handling.
namespace clgate {

// Variables that are set on top of clgate's own.
using Environment = std::map<std::string, std::string>;

struct ChildCommand {
  std::vector<std::string> words;
  Environment environment = {};
  std::filesystem::path folder = ".";
};

struct Ending {
  int exit_code = 0;
  int signal = 0;

  bool succeeded() const { return exit_code == 0 && signal == 0; }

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
  };

  // What is stopped and killed. Descendants need a process group, which cannot read the terminal:
  // a build may have to ask for a password.
  enum class Reach { kProcess, kDescendants };

  Child(const ChildCommand& command, Role role, Reach reach = Reach::kProcess);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return id_; }
  int socket() const { return socket_.number(); }

  // Returns once the process has stopped, or ended.
  void Stop();
  void Continue() const;
  void Kill() const;
  Ending KillAndWait();

  Ending Wait();
  std::optional<Ending> WaitFor(Seconds patience);

  std::string Output() const { return output_.Content(); }
  std::string Errors() const { return errors_.Content(); }

 private:
  class Descriptor {
   public:
    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    void Own(int number);
    int number() const { return number_; }
    std::string Content() const;

   private:
    int number_ = -1;
  };

  [[noreturn]] void Become(ChildCommand command, int far_socket) const;
  void Signal(int number) const;
  void Reap(int options);

  Role role_;
  Reach reach_;
  pid_t id_ = 0;
  pid_t killer_ = 0;
  std::optional<Ending> ending_;
  Descriptor output_, errors_, socket_;
};

// The end of a log, indented for a message. Empty for an empty log.
std::string LogTail(const std::string& log);

}  // namespace clgate
