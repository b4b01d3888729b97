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

// A suite that does without a file there is not the suite that is here.
void RequireAbsentHereToo(const std::vector<std::filesystem::path>& absent) {
  std::vector<std::string> missed;
  for (const std::filesystem::path& path : absent) {
    // Python makes its compiled modules again, and the .git of a checkout means nothing there.
    if (SourceOf(path) != path || path.filename() == ".git") continue;
    if (std::error_code none; std::filesystem::is_regular_file(path, none))
      missed.push_back(std::filesystem::proximate(path));
  }
  if (missed.empty()) return;
  throw UsageError(Printable(fmt::format(
      "the suite looks for {}, which did not go to the other machine. Add --send with each such "
      "file or its folder, or remove it if an earlier run has only left it here",
      FirstFew(missed))));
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
  if (frame.kind == FrameKind::kAbsent) {
    const auto absent = Read<std::vector<std::filesystem::path>>(frame.payload);
    frame = link_.ReadFrame();
    RequireAbsentHereToo(absent);
  }
  if (frame.kind == FrameKind::kFailure) Throw(Read<Failure>(frame.payload).On(route_.name));
  if (frame.kind == FrameKind::kInputWanted && MayHaveInput()) throw InputWanted();
  if (frame.kind != FrameKind::kReply) FailAsGarbled();
  return std::move(frame.payload);
}

void Session::TakeSideFrame(const Frame& frame) {
  const auto text = Read<std::string>(frame.payload);
  if (frame.kind == FrameKind::kLastWords) link_.Fail(Printable(text));
  Say(text);
}

void Session::Say(const std::string& line) const {
  std::cerr << fmt::format("[{}] {}\n", route_.label, Printable(line));
}

}  // namespace clgate::remote
