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
constexpr Seconds kLookAtOutput{0.05};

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
      throw Error(fmt::format("{} did not list its cases within {}", suite_->program.string(),
                              FormatDuration(patience_)),
                  errors().Tail());
    }
    // Only a program that does not know the flag repeats it.
    const bool is_no_benchmark =
        errors().Rest().find("benchmark_list_tests=true") != std::string::npos;
    if (!ending->succeeded() && is_no_benchmark)
      throw UsageError(suite_->NoBenchmarkText(), errors().Tail());
    if (!ending->succeeded()) suite_->Fail(*ending, errors().Tail());
    return std::nullopt;
  }
  if (hello->contains(worker::kRefusal)) {
    const std::string cause = hello->at(worker::kRefusal);
    if (hello->value("mistake", false)) throw UsageError(cause);
    throw Error(cause);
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
  return {{{.outcome = Outcome::kFailed, .message = "the suite " + fate, .log = errors().Tail()}}};
}

void WorkerProcess::Kill() const {
  FileLog::NoteLibraries(LibrariesOf(id()), *suite_);
  child_.Kill();
}

std::optional<Json> WorkerProcess::Await() {
  for (const Clock::time_point start = Clock::now();
       !channel_.is_closed() && Clock::now() - start < patience_;) {
    ThrowIfInterrupted();
    child_.DropOldestOutput();
    if (std::optional<Json> message = channel_.Receive(kLookAtOutput)) return message;
  }
  return std::nullopt;
}

}  // namespace clgate
