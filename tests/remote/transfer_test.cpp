#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "gate/remote/messages.hpp"
#include "gate/remote/mirror.hpp"
#include "io/file.hpp"

namespace clgate::remote {
namespace {

std::string RandomBytes(std::mt19937_64& random, size_t count) {
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

class Transfer : public ::testing::Test {
 protected:
  // As a new agent would get it. Returns how many bytes had to be sent.
  size_t Send(const std::string& content, uint64_t most_cached = UINT64_MAX) const {
    Mirror mirror(ChunkCache(Cache(), most_cached));
    const ChunkedFile file{folder_.path() / "copy", false, ChunksOf(content)};
    std::set<std::string> lacking = mirror.Begin({file});
    size_t sent = 0, at = 0;
    for (const auto& [name, size] : file.chunks) {
      if (lacking.erase(name) > 0) {
        mirror.Add(name, content.substr(at, size));
        sent += size;
      }
      at += size;
    }
    EXPECT_TRUE(ReadFile(file.path) == content);
    return sent;
  }

  std::filesystem::path Cache() const { return folder_.path() / "cache"; }

 private:
  TemporaryFolder folder_;
};

TEST_F(Transfer, AnyEditGivesTheSameFileAndSendsOnlyItsSurroundings) {
  std::mt19937_64 random(1);
  std::string content = RandomBytes(random, size_t{3} << 20U);
  EXPECT_EQ(Send(content), content.size());
  EXPECT_EQ(Send(content), 0U);
  for (int edit = 0; edit < 10; ++edit) {
    const size_t at = random() % content.size(), removed = random() % 999;
    content.replace(at, removed, RandomBytes(random, random() % 999));
    EXPECT_LT(Send(content), size_t{600} << 10U);
  }
  EXPECT_EQ(Send(""), 0U);
}

TEST_F(Transfer, TheCacheIsBoundedAndADamagedChunkIsSentAgain) {
  std::mt19937_64 random(2);
  constexpr uint64_t kLimit = uint64_t{1} << 20U;
  Send(RandomBytes(random, 2 * kLimit), kLimit);
  const std::string content = RandomBytes(random, kLimit / 2);
  Send(content, kLimit);
  uint64_t cached = 0;
  for (const auto& entry : std::filesystem::directory_iterator(Cache()))
    cached += entry.file_size();
  EXPECT_LE(cached, kLimit);
  const Chunk first = ChunksOf(content).front();
  WriteFile(Cache() / first.name, "damaged");
  EXPECT_EQ(Send(content, kLimit), first.size);
  Send(content, 0);
  EXPECT_TRUE(std::filesystem::is_empty(Cache()));
}

Round SomeRound() {
  Observation seen;
  seen.message = "in /far/root/src/k.cl \xff";
  seen.outcome = Outcome::kFailed;
  seen.kernels = {{"k", 3, "64", {{"registers", 12}}}};
  seen.figures = {{"median_ns", NAN}};
  return {{{7, {.next = seen, .log_ratios = {{"a", 0.5}}}}},
          true,
          Failure{true, "no", PrivateText("x")}};
}

TEST(Wire, AValueComesBackAsItWasWithoutTheRoot) {
  const std::string bytes = wire::Encode(SomeRound());
  EXPECT_EQ(wire::Encode(wire::Decode<Round>(bytes)), bytes);
  const Observation seen = wire::Decode<Round>(bytes, "/far/root").cases.at(0).second.next.value();
  EXPECT_EQ(seen.message, "in /src/k.cl \xff");
  EXPECT_TRUE(std::isnan(seen.figures.at("median_ns")));
}

TEST(Wire, AnyCutOrDamageIsRefusedOrGivesAValidValue) {
  const std::string bytes = wire::Encode(SomeRound());
  for (size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THROW(wire::Decode<Round>(bytes.substr(0, at)), wire::Garbled);
    std::string damaged = bytes;
    damaged[at] = '\x7f';
    try {
      for (const auto& [place, found] : wire::Decode<Round>(damaged).cases)
        EXPECT_LE(found.next.value_or(Observation()).outcome, Outcome::kFailed);
    } catch (const wire::Garbled&) {
      continue;
    }
  }
}

TEST(Frames, ArriveInAnyPiecesAndDamageIsNoticed) {
  std::mt19937_64 random(3);
  const std::vector<std::string> payloads = {"", RandomBytes(random, 5000),
                                             std::string(100'000, 'a')};
  std::string stream;
  for (const std::string& payload : payloads) stream += BytesOf({FrameKind::kReply, payload});
  EXPECT_LT(stream.size(), 6000U);
  FrameParser parser;
  std::vector<std::string> found;
  for (size_t at = 0, size = 0; at < stream.size(); at += size) {
    parser.Add(stream.substr(at, size = 1 + random() % 40));
    while (const std::optional<Frame> frame = parser.Next()) found.push_back(frame->payload);
  }
  EXPECT_EQ(found, payloads);
  stream[2000] ^= 1;
  parser.Add(stream);
  parser.Next();
  EXPECT_THROW(parser.Next(), wire::Garbled);
}

}  // namespace
}  // namespace clgate::remote
