#pragma once

#include "gate/remote/link.hpp"
#include "gate/remote/messages.hpp"

namespace clgate::remote {

// Thrown in place of a reply once a program there has read the standard input. That is private and
// may be a script's, so it is sent only then, and the work starts again.
struct InputWanted {};

// A running agent on another machine.
class Session {
 public:
  explicit Session(const Route& route);

  // Stands for "/" there.
  const std::filesystem::path& root() const { return root_; }

  void Tell(const Message& message) {
    link_.Write(BytesOf({FrameKind::kMessage, wire::Encode(message)}));
  }

  // Paths below the root come back as they are here. Throws what the agent has thrown, or a
  // UsageError if the work has missed a file that is here.
  template <typename Request>
  typename Request::Reply Ask(const Request& request) {
    Tell(request);
    return Read<typename Request::Reply>(AwaitReply());
  }

  void SendInput();

  // A line on the terminal, after the machine's label.
  void Say(const std::string& line) const;

  // For a reply that does not fit its request.
  [[noreturn]] void FailAsGarbled() { link_.Fail(wire::Garbled().what()); }

 private:
  template <typename T>
  T Read(const std::string& bytes) {
    try {
      return wire::Decode<T>(bytes, root_.native());
    } catch (const std::runtime_error&) {
      FailAsGarbled();
    }
  }

  std::string AwaitReply();
  void TakeSideFrame(const Frame& frame);

  Route route_;
  Link link_;
  std::filesystem::path root_;
  bool has_sent_input_ = false;
};

}  // namespace clgate::remote
