#include "gate/remote/session.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>

#include "gate/remote/start_agent.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "protocol/variables.hpp"

namespace clgate::remote {
namespace {

constexpr size_t kMostInputBytes = size_t{256} << 20U;

// No other variable goes along: they may be secret, and are about this machine.
Environment OwnVariables() {
  Environment variables;
  for (const char* name :
       {"CLGATE_DEVICE", worker::kCaseTimeoutVariable, worker::kNoSpacerVariable}) {
    if (const char* value = std::getenv(name)) variables[name] = value;
  }
  return variables;
}

bool MayHaveInput() {
  struct stat input {};
  return fstat(STDIN_FILENO, &input) == 0 && !S_ISCHR(input.st_mode);
}

}  // namespace

Session::Session(const Route& route) : route_(route), link_(route) {
  StartAgent(link_, route);
  link_.BeginFrames([this](const Frame& frame) { TakeSideFrame(frame); });
  root_ = Read<Welcome>(AwaitReply()).root;
  if (!root_.is_absolute()) FailAsGarbled();
  Tell(Settings{root_ / std::filesystem::current_path().relative_path(), OwnVariables(),
                MayHaveInput(), route.most_cached_bytes});
}

void Session::SendInput() {
  if (std::exchange(has_sent_input_, true)) FailAsGarbled();
  const RepeatedInput source;
  Input input;
  for (std::optional<std::string> more; (more = ReadSome(source.descriptor())) != "";) {
    if ((input.bytes += more.value_or("")).size() > kMostInputBytes)
      throw UsageError(
          "the standard input is too large to be sent. Put it in a file of the project");
  }
  Tell(input);
}

std::string Session::AwaitReply() {
  Frame frame = link_.ReadFrame();
  if (frame.kind == FrameKind::kFailure) Throw(Read<Failure>(frame.payload));
  if (frame.kind == FrameKind::kInputWanted && MayHaveInput()) throw InputWanted();
  if (frame.kind != FrameKind::kReply) FailAsGarbled();
  return std::move(frame.payload);
}

void Session::TakeSideFrame(const Frame& frame) {
  const std::string text = Printable(Read<std::string>(frame.payload));
  if (frame.kind == FrameKind::kLastWords) link_.Fail(text);
  std::cerr << fmt::format("[{}] {}\n", route_.label, text);
}

}  // namespace clgate::remote
