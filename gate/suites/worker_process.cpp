#include "gate/suites/worker_process.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "gate/suites/first_dialect.hpp"
#include "gate/suites/interrupt.hpp"
#include "gate/suites/loaded_files.hpp"
#include "protocol/exit_code.hpp"

namespace clgate {
namespace {

using Clock = std::chrono::steady_clock;

// A worker times out each step itself, and a request has at most this many.
constexpr int kStepsPerRequest = 4;
constexpr Seconds kTimeToExit{10};

}  // namespace

// A clgate suite puts the channel before the flag. Any other program lists its cases and exits.
WorkerProcess::WorkerProcess(const Suite& suite)
    : suite_(&suite),
      child_(suite.With({}, {"--benchmark_list_tests=true", "--benchmark_format=console"}),
             Child::Role::kWorker, Child::Reach::kDescendants),
      channel_(child_.socket()) {}

std::optional<worker::Greeting> WorkerProcess::AwaitGreeting() {
  std::optional<Json> hello = Await();
  if (!hello) {
    const std::optional<Ending> ending = child_.WaitFor(kTimeToExit);
    if (!ending) {
      throw std::runtime_error(fmt::format("{} did not list its cases within {}{}",
                                           suite_->program.string(), FormatDuration(patience_),
                                           LogTail(child_.Errors())));
    }
    std::string log = child_.Errors();
    // Only a program that does not know the flag repeats it.
    if (log.find("benchmark_list_tests=true") != std::string::npos)
      log += suite_->NoBenchmarkText();
    if (!ending->succeeded()) suite_->Fail(*ending, log);
    return std::nullopt;
  }
  if (hello->at("protocol") > worker::kVersion) {
    throw UsageError(fmt::format("{} speaks worker protocol {}, and this clgate speaks up to {}",
                                 suite_->program.string(), hello->at("protocol").dump(),
                                 worker::kVersion));
  }
  worker::Greeting greeting = first_dialect::IsSpokenIn(*hello) ? first_dialect::GreetingIn(*hello)
                                                                : worker::GreetingIn(*hello);
  patience_ = kStepsPerRequest * greeting.case_timeout + kTimeToExit;
  child_.Stop();
  return greeting;
}

void WorkerProcess::Send(const worker::Request& request) {
  channel_.Send(ToJson(request));
  child_.Continue();
}

worker::Reply WorkerProcess::Receive() {
  if (const std::optional<Json> reply = Await()) {
    child_.Stop();
    return worker::ReplyIn(*reply);
  }
  const std::optional<Ending> ending = child_.WaitFor(kTimeToExit);
  const std::string fate = ending ? ending->Text() : "stopped answering";
  return {{{Outcome::kFailed, "the suite " + fate + LogTail(child_.Errors())}}};
}

void WorkerProcess::Kill() const {
  FileLog::NoteLibraries(LibrariesOf(id()), *suite_);
  child_.Kill();
}

std::optional<Json> WorkerProcess::Await() {
  for (const Clock::time_point start = Clock::now();
       !channel_.is_closed() && Clock::now() - start < patience_;) {
    ThrowIfInterrupted();
    if (std::optional<Json> message = channel_.Receive(Seconds(1))) return message;
  }
  return std::nullopt;
}

}  // namespace clgate
