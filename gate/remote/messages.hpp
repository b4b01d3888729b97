#pragma once

#include "gate/remote/chunks.hpp"
#include "gate/remote/fields.hpp"
#include "gate/remote/frames.hpp"

// What clgate and its agent on another machine say to each other. A request names its type of
// reply. Paths in a request are those of that machine.
namespace clgate::remote {

// The agent's first message.
struct Welcome {
  std::filesystem::path root;  // stands for "/" of the machine that sends the files
};

struct Failure {
  bool is_of_usage = false;
  std::string message;
  PrivateText detail;
  std::string machine = {};  // that the message names, if any

  // The same, with a message that starts with the machine.
  Failure On(const std::string& name) const;
};

// These three have no reply.

struct Settings {
  std::filesystem::path folder;
  Environment environment;
  bool may_have_input = false;  // a program that reads it makes the agent say so
  uint64_t most_cached_bytes = 0;
};

struct Input {
  std::string bytes;
};

struct ChunkBytes {
  std::string name, bytes;
};

struct Offer {
  using Reply = std::set<std::string>;  // the chunks that must follow
  std::set<std::filesystem::path> folders;
  std::map<std::filesystem::path, std::filesystem::path> links;
  std::vector<ChunkedFile> files;
  bool has_absolute_paths = false;  // a program opens some of these by the paths of the sender
};

// The files that a suite has used there.
struct UsedFiles {
  LoadedFiles loaded;  // of those below the root
  // The hashes of that machine's own files that it has used, although a copy had been sent.
  std::map<std::filesystem::path, std::string> outside;
};

struct Listed {
  int protocol = 0;
  bool is_worker = false;
  std::string document;
  std::vector<std::filesystem::path> workloads, inputs;
};

struct ListSuite {
  using Reply = Listed;
  Suite suite;
};

struct MeasureSuite {
  using Reply = std::pair<std::string, UsedFiles>;  // a result file
  Suite suite;
  std::optional<int> processes;
  Filter filter;
};

struct RaceSuite {
  using Reply = Tuning;
  Suite suite;
  RaceOptions options;
};

// A gate is these four, in this order.

struct OpenGate {
  using Reply = GatePlan;
  BothSides<Suite> suites;
  Policy policy;
  GateOptions options;
};

struct Round {
  std::vector<std::pair<size_t, CaseRound>> cases;  // by their places in the plan
  bool is_within_budget = false;
  std::optional<Failure> failure;  // that has ended it after these
};

struct MeasureRound {
  using Reply = Round;
  std::vector<size_t> cases;
};

struct EndRounds {
  using Reply = std::pair<RoundsSummary, BothSides<UsedFiles>>;
  bool will_explain = false;  // otherwise this ends the gate
};

// By their paths below a folder.
using FileBytes = std::map<std::filesystem::path, std::string>;

struct Explanation {
  std::vector<std::vector<Cause>> causes;  // for each case of the verdict
  std::vector<std::string> notes;
  std::vector<TimelineView> timelines;
  FileBytes kept, traces;
};

struct ExplainVerdict {
  using Reply = Explanation;
  Findings verdict;
  std::map<std::string, CaseEvidence> evidence;
};

using Message = std::variant<Settings, Input, ChunkBytes, Offer, ListSuite, MeasureSuite, RaceSuite,
                             OpenGate, MeasureRound, EndRounds, ExplainVerdict>;

Failure FailureOf(const std::exception& error);
// As an Error or a UsageError, from which FailureOf gives it back whole.
[[noreturn]] void Throw(const Failure& failure);

}  // namespace clgate::remote

namespace clgate::wire {

CLGATE_FIELDS(remote::Chunk, name, size);
CLGATE_FIELDS(remote::ChunkedFile, path, is_executable, chunks);
CLGATE_FIELDS(remote::Welcome, root);
CLGATE_FIELDS(remote::Failure, is_of_usage, message, detail, machine);
CLGATE_FIELDS(remote::Settings, folder, environment, may_have_input, most_cached_bytes);
CLGATE_FIELDS(remote::Input, bytes);
CLGATE_FIELDS(remote::ChunkBytes, name, bytes);
CLGATE_FIELDS(remote::Offer, folders, links, files, has_absolute_paths);
CLGATE_FIELDS(remote::UsedFiles, loaded, outside);
CLGATE_FIELDS(remote::Listed, protocol, is_worker, document, workloads, inputs);
CLGATE_FIELDS(remote::ListSuite, suite);
CLGATE_FIELDS(remote::MeasureSuite, suite, processes, filter);
CLGATE_FIELDS(remote::RaceSuite, suite, options);
CLGATE_FIELDS(remote::OpenGate, suites, policy, options);
CLGATE_FIELDS(remote::Round, cases, is_within_budget, failure);
CLGATE_FIELDS(remote::MeasureRound, cases);
CLGATE_FIELDS(remote::EndRounds, will_explain);
CLGATE_FIELDS(remote::Explanation, causes, notes, timelines, kept, traces);
CLGATE_FIELDS(remote::ExplainVerdict, verdict, evidence);

}  // namespace clgate::wire
