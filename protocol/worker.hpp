#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "io/quantity.hpp"
#include "protocol/result_format.hpp"

// How clgate drives a suite. docs/gate.md lists the messages. The base of a gate is an older build,
// so keys may be added, but a change of meaning needs a new version beside the old one.
namespace clgate::worker {

inline constexpr int kVersion = 1;

// Holds the descriptor of the channel. Other programs ignore a variable, where they would refuse a
// flag.
inline constexpr const char* kChannelVariable = "CLGATE_WORKER_FD";

// Names a folder in which the processes of one run, or of one side of a gate, share built programs.
// No driver caches a link, and PoCL takes 0.1 s to find a source in its cache.
inline constexpr const char* kProgramFolderVariable = "CLGATE_PROGRAM_FOLDER";

// Names the folder that stands for "/" to a kept workload file.
inline constexpr const char* kFileRootVariable = "CLGATE_FILE_ROOT";

// A suite's --case-timeout. clgate enforces it on programs that have no such flag.
inline constexpr const char* kCaseTimeoutVariable = "CLGATE_CASE_TIMEOUT";

// Makes a suite launch right after a restoring copy, as one without kSpacer in its context does.
inline constexpr const char* kNoSpacerVariable = "CLGATE_NO_SPACER";

// In the context: a small fill follows each restoring copy.
inline constexpr const char* kSpacer = "spacer";

// In the first message of a suite that runs workload files: those, and all the files that it reads.
inline constexpr const char* kWorkloads = "workloads";
inline constexpr const char* kInputs = "inputs";

// In the reply to kPrepare: later processes may prepare and check this case beside the other side.
inline constexpr const char* kMayOverlap = "may_overlap";

// In kSlice: throw away one more launch. In the reply to kPrepare: this suite knows that key.
inline constexpr const char* kDiscardSecond = "discard_second";

// In the reply to kPrepare, from a case that knows kExport and kExpect: the buffers whose right
// answer is the base's, if any.
inline constexpr const char* kWantedFromBase = "wanted_from_base";

inline constexpr const char* kPrepare = "prepare";
inline constexpr const char* kExport = "export";
inline constexpr const char* kExpect = "expect";
inline constexpr const char* kSlice = "slice";
inline constexpr const char* kFinish = "finish";

// One JSON object to a line, on a socket of its own, so that a kernel's printf cannot disturb it.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // A peer that has gone shows at the next Receive.
  void Send(const Json& message) const;

  // Nothing when the peer has gone, or when `patience` ran out or a signal came first.
  std::optional<Json> Receive(Seconds patience);

  bool is_closed() const { return is_closed_; }

  // The process that wrote last, if the socket has SO_PASSCRED. Otherwise 0.
  pid_t sender() const { return sender_; }

 private:
  ssize_t Read(std::span<char> block);

  int socket_;
  pid_t sender_ = 0;
  bool is_closed_ = false;
  std::string received_;
};

}  // namespace clgate::worker
