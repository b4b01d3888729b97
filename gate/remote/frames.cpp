#include "gate/remote/frames.hpp"

#include <poll.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include "gate/remote/wire.hpp"
#include "gate/suites/interrupt.hpp"
#include "io/descriptor.hpp"

namespace clgate::remote {
namespace {

// A mark, the kind, and the payload's size as it is sent and as it is meant.
using Header = std::tuple<uint8_t, uint8_t, uint32_t, uint32_t>;
constexpr size_t kHeaderBytes = 10;
constexpr uint8_t kMark = 0xC1;  // no text in UTF-8 has this byte
constexpr uint32_t kMostBytes = uint32_t{1} << 30U;
constexpr int kGzipWindow = MAX_WBITS + 16;

// The command of --on may have left a descriptor non-blocking.
void AwaitBriefly(int descriptor, short event) {
  constexpr int kMilliseconds = 100;
  pollfd watched{descriptor, event, 0};
  poll(&watched, 1, kMilliseconds);
}

z_stream StreamFrom(std::string_view bytes) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  return stream;
}

void AimAt(std::string& bytes, z_stream& stream) {
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
}

std::string Decompressed(std::string_view packed, size_t size) {
  std::string bytes(size, '\0');
  z_stream stream = StreamFrom(packed);
  AimAt(bytes, stream);
  if (inflateInit2(&stream, kGzipWindow) != Z_OK) throw std::bad_alloc();
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  if (!is_whole) throw wire::Garbled();
  return bytes;
}

}  // namespace

std::string Compressed(std::string_view bytes) {
  if (bytes.size() > kMostBytes / 2) throw std::runtime_error("a message is too large to be sent");
  z_stream stream = StreamFrom(bytes);
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  AimAt(packed, stream);
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

// Slurm holds a job's output back until a line ends, so every frame ends one.
std::string BytesOf(const Frame& frame) {
  const std::string packed = Compressed(frame.payload);
  return wire::Encode(
             Header(kMark, static_cast<uint8_t>(frame.kind), packed.size(), frame.payload.size())) +
         packed + '\n';
}

std::optional<Frame> FrameParser::Next() {
  const std::string_view bytes = bytes_;
  if (!bytes.empty() && static_cast<uint8_t>(bytes[0]) != kMark) throw wire::Garbled();
  if (bytes.size() < kHeaderBytes) return std::nullopt;
  const auto [mark, kind, packed, size] = wire::Decode<Header>(bytes.substr(0, kHeaderBytes));
  if (static_cast<FrameKind>(kind) > FrameKind::kHeartbeat || std::max(packed, size) > kMostBytes)
    throw wire::Garbled();
  if (bytes.size() <= kHeaderBytes + packed) return std::nullopt;
  Frame frame{static_cast<FrameKind>(kind), Decompressed(bytes.substr(kHeaderBytes, packed), size)};
  bytes_.erase(0, kHeaderBytes + packed + 1);
  return frame;
}

std::optional<std::string> ReadSome(int descriptor) {
  ThrowIfInterrupted();
  std::string bytes(size_t{1} << 16U, '\0');
  const ssize_t count = read(descriptor, bytes.data(), bytes.size());
  if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
    AwaitBriefly(descriptor, POLLIN);
    return std::nullopt;
  }
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  return bytes;
}

void WriteAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<size_t>(count));
      continue;
    }
    if (errno != EINTR && errno != EAGAIN) RequireSuccess(-1, "write");
    ThrowIfInterrupted();
    AwaitBriefly(descriptor, POLLOUT);
  }
}

}  // namespace clgate::remote
