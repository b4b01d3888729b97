#pragma once

#include <deque>
#include <functional>
#include <string>

#include "gate/remote/frames.hpp"
#include "gate/remote/route.hpp"
#include "gate/suites/child.hpp"

namespace clgate::remote {

// The standard input and output of a shell on another machine. It carries lines of text until the
// agent starts there, and then frames. Once the link is lost, every call throws the cause.
class Link {
 public:
  explicit Link(Route route);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  // Waits a little for the other side to clean up.
  ~Link();

  void Write(std::string_view bytes);
  // The rest of the next line that has this mark. A login may print other lines.
  std::string ReadLineAfter(std::string_view mark);

  // `on_side_frame` gets the log and the last words as soon as they come, even during a Write.
  void BeginFrames(std::function<void(const Frame&)> on_side_frame);
  Frame ReadFrame();

  [[noreturn]] void Fail(const std::string& cause);

 private:
  // Waits until something has been read, or until `unsent` has become shorter.
  void Exchange(std::string_view& unsent);
  void Take(const std::string& bytes);
  [[noreturn]] void FailForEnd();

  Route route_;
  Child command_;
  bool has_answered_ = false;
  std::string fault_;
  std::string text_;
  FrameParser parser_;
  std::deque<Frame> frames_;
  std::function<void(const Frame&)> on_side_frame_;
};

}  // namespace clgate::remote
