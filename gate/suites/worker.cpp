#include "gate/suites/worker.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gate/suites/interrupt.hpp"
#include "gate/suites/loaded_files.hpp"
#include "io/error.hpp"

namespace clgate {
namespace {

// A worker times out each step itself, and a request has at most this many.
constexpr int kStepsPerRequest = 4;
constexpr Seconds kTimeToGreet = std::chrono::minutes(2);
constexpr Seconds kTimeToExit{10};
constexpr Seconds kLookAtOutput{0.05};

}  // namespace

void Worker::StartIfNeeded() {
  const bool has_failed = observation_ && observation_->outcome == Outcome::kFailed;
  const bool is_sound = !has_failed || (outlives_wrong_output_ &&
                                        observation_->problem.kind == Problem::Kind::kWrongOutput);
  if (child_ && is_sound) return;
  // A clgate suite puts the channel before the flag. Any other program lists its cases and exits.
  child_ = std::make_unique<Child>(
      side_->suite.With({}, {"--benchmark_list_tests=true", "--benchmark_format=console"}),
      Child::Role::kWorker, Child::Reach::kDescendants);
  channel_ = worker::Channel(child_->socket());
  has_greeted_ = false;
  greeting_.reset();
  observation_.reset();
}

const std::optional<worker::Greeting>& Worker::Greeting() {
  StartIfNeeded();
  if (std::exchange(has_greeted_, true)) return greeting_;
  if (const std::optional<Json> message = Await()) {
    greeting_ = worker::GreetingIn(*message);
    RequireSameSetup(side_->setup, Setup::FromContext(message->value("context", Json::object())));
    child_->Stop();
    return greeting_;
  }
  const Suite& suite = side_->suite;
  const std::optional<Ending> ending = child_->WaitFor(kTimeToExit);
  if (ending && ending->succeeded()) return greeting_;
  const PrivateText log = child_->errors().Tail();
  if (!ending)
    throw Error(fmt::format("{} did not list its cases within {}", suite.program.string(),
                            FormatDuration(kTimeToGreet)),
                log);
  // Only a program that does not know the flag repeats it.
  if (child_->errors().Rest().find("benchmark_list_tests=true") != std::string::npos)
    throw UsageError(suite.NoBenchmarkText(), log);
  suite.Fail(*ending, log);
}

void Worker::Begin(bool has_case) {
  if (!Greeting())
    throw std::runtime_error(side_->suite.program.string() + " changed while it was being gated");
  prepared_ = {};
  samples_ = 0;
  observation_.reset();
  if (has_case) observation_.emplace();
}

void Worker::Ask(const worker::Request& request) {
  Send(request);
  Receive(request);
}

void Worker::Send(const worker::Request& request) {
  if (!is_running()) return;
  channel_.Send(ToJson(request));
  child_->Continue();
}

void Worker::Receive(const worker::Request& request) {
  if (!is_running()) return;
  const std::optional<Json> message = Await();
  if (!message) {
    const std::optional<Ending> ending = child_->WaitFor(kTimeToExit);
    observation_ = {CaseFacts::Failed({.kind = Problem::Kind::kCrash,
                                       .detail = ending ? ending->Text() : "stopped answering",
                                       .log = child_->errors().Tail()})};
    return;
  }
  child_->Stop();
  const worker::Reply reply = worker::ReplyIn(*message);
  if (reply.problem.kind == Problem::Kind::kMistake) throw UsageError(reply.message);
  if (std::holds_alternative<worker::Prepare>(request) ||
      std::holds_alternative<worker::Compile>(request))
    prepared_ = reply;
  if (std::holds_alternative<worker::Slice>(request) && reply.is_measured()) {
    samples_ += reply.samples;
    last_slice_ = reply;
  } else {
    observation_ = reply;
  }
}

void Worker::Kill() const {
  if (!child_) return;
  FileLog::NoteLibraries(LibrariesOf(process_id()), side_->suite);
  child_->Kill();
}

std::optional<Json> Worker::Await() {
  const Seconds patience =
      greeting_ ? kStepsPerRequest * greeting_->case_timeout + kTimeToExit : kTimeToGreet;
  for (const auto start = std::chrono::steady_clock::now();
       !channel_.is_closed() && std::chrono::steady_clock::now() - start < patience;) {
    ThrowIfInterrupted();
    child_->DropOldestOutput();
    if (std::optional<Json> message = channel_.Receive(kLookAtOutput)) return message;
  }
  return std::nullopt;
}

}  // namespace clgate
