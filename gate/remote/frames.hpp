#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The units in which messages cross a link. Each is compressed, with a checksum.
namespace clgate::remote {

enum class FrameKind : uint8_t {
  kMessage,  // to the agent. All the others come from it.

  kAbsent,  // before a reply: the files below the root that the work has sought in vain
  kReply,
  kFailure,      // of the last request
  kInputWanted,  // in place of a reply: a program has read the input, which has not come yet
  kLastWords,    // a failure that has ended the agent
  kLog,          // a line of its standard error
  kHeartbeat,
};

struct Frame {
  FrameKind kind;
  std::string payload = {};
};

std::string BytesOf(const Frame& frame);

// In the format of gzip.
std::string Compressed(std::string_view bytes);

// Finds the frames in bytes that arrive in pieces.
class FrameParser {
 public:
  void Add(std::string_view bytes) { bytes_ += bytes; }

  // Nothing until a whole frame has come. Throws wire::Garbled for anything else.
  std::optional<Frame> Next();

 private:
  std::string bytes_;
};

// What one call of `read` gives: "" at the end, and nothing if the call was interrupted.
std::optional<std::string> ReadSome(int descriptor);

// Blocks until all is written. Throws if that fails.
void WriteAll(int descriptor, std::string_view bytes);

}  // namespace clgate::remote
