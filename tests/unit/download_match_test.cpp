#include "gate/align/download_match.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <random>

#include "gate/align/byte_ranges.hpp"
#include "gate/align/download_order.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

std::string Floats(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

class DownloadMatching : public ::testing::Test {
 protected:
  Download Of(uint64_t memory, std::string data, uint64_t offset = 0,
              const std::string& type = "") {
    const std::string& kept = contents_.emplace_back(std::move(data));
    ++steps_;
    return {steps_, {memory, offset, kept.size()}, /*host=*/steps_, BlobName(kept), kept, type};
  }

  static std::optional<Mismatch::Kind> Fault(const std::vector<Download>& base,
                                             const std::vector<Download>& next) {
    const DownloadMatch match = MatchDownloads(base, next, {});
    const std::optional<Mismatch> found =
        match.mismatch ? match.mismatch : FindSuperseding(next, match.used_steps);
    return found ? std::optional(found->kind) : std::nullopt;
  }

  // The whole of each memory, in random parts and in a random order.
  std::vector<Download> InParts(const std::vector<std::string>& memories, std::mt19937& random) {
    std::vector<Download> parts;
    for (size_t memory = 0; memory < memories.size(); ++memory) {
      for (size_t at = 0, bytes = 0; at < memories[memory].size(); at += bytes) {
        bytes = 8 + random() % (2 * memories[memory].size());
        parts.push_back(Of(memory + 1, memories[memory].substr(at, bytes), at));
      }
    }
    std::ranges::shuffle(parts, random);
    return parts;
  }

 private:
  std::list<std::string> contents_;
  size_t steps_ = 0;
};

TEST_F(DownloadMatching, MatchHoweverTheyAreCutAndNeverWithAByteChanged) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<std::string> memories(1 + random() % 3);
    for (std::string& data : memories)
      std::generate_n(std::back_inserter(data), 16 + random() % 300,
                      [&] { return static_cast<char>(random()); });
    const std::vector<Download> base = InParts(memories, random);
    EXPECT_EQ(Fault(base, InParts(memories, random)), std::nullopt) << trial;
    std::string& changed = memories[random() % memories.size()];
    changed[random() % changed.size()] ^= 1;
    EXPECT_NE(Fault(base, InParts(memories, random)), std::nullopt) << trial;
  }
}

TEST_F(DownloadMatching, OfFloatsAloneHaveATolerance) {
  const std::string before = Floats({1, 2, 3, 4});
  const std::string rounded = Floats({1, 2.000001F, 3, 4});
  EXPECT_EQ(Fault({Of(1, before, 0, "float")}, {Of(1, rounded)}), std::nullopt);
  EXPECT_EQ(Fault({Of(1, before, 0, "int")}, {Of(1, rounded)}), Mismatch::Kind::kOtherData);
  EXPECT_EQ(MatchDownloads({Of(1, before, 0, "float")}, {Of(1, Floats({1, 2, 5, 4}))}, {})
                .mismatch.value_or(Mismatch())
                .difference,
            "element 2 is 5, expected 3");
}

TEST_F(DownloadMatching, MayLoseARepeatButNotTradeItForOtherData) {
  EXPECT_EQ(Fault({Of(1, "same"), Of(1, "same")}, {Of(1, "same")}), std::nullopt);
  EXPECT_EQ(Fault({Of(1, "same"), Of(1, "same")}, {Of(1, "same"), Of(2, "else")}),
            Mismatch::Kind::kOtherData);
  EXPECT_NE(Fault({Of(1, "same"), Of(1, "same")}, {Of(1, "same"), Of(2, "el"), Of(2, "se", 2)}),
            std::nullopt);
  EXPECT_NE(Fault({Of(1, "same"), Of(1, "same")}, {Of(1, "same"), Of(1, "sa")}), std::nullopt);
  EXPECT_EQ(Fault({Of(1, "same"), Of(2, "same")}, {Of(1, "same")}), Mismatch::Kind::kAbsent);
}

TEST_F(DownloadMatching, ThatRecurAreNoRepeats) {
  EXPECT_EQ(Fault({Of(1, "tick"), Of(1, "tock"), Of(1, "tick")}, {Of(1, "tick"), Of(1, "tock")}),
            Mismatch::Kind::kAbsent);
  EXPECT_EQ(Fault({Of(1, "tick"), Of(1, "tock")}, {Of(1, "tick"), Of(1, "tock"), Of(1, "tick")}),
            Mismatch::Kind::kSuperseded);
}

TEST_F(DownloadMatching, ThatAreFetchedAlikeCannotTradePlaces) {
  std::vector<Download> base = {Of(1, "left"), Of(2, "rite")};
  base[1].position = 1;
  const std::vector<Download> swapped = {Of(1, "rite"), Of(2, "left")};
  ASSERT_TRUE(AreFetchedAlike(base, swapped));
  EXPECT_TRUE(MatchByPosition(base, swapped, {}).mismatch);
  EXPECT_FALSE(AreFetchedAlike(base, {Of(2, "rite"), Of(1, "left")}));
}

TEST_F(DownloadMatching, CannotTradeTheirArrays) {
  const auto into = [&](uint64_t first, uint64_t second, const std::string& data = "rite") {
    std::vector<Download> downloads = {Of(1, "left"), Of(2, data)};
    std::tie(downloads[0].host, downloads[1].host) = std::pair{first, second};
    return downloads;
  };
  EXPECT_TRUE(AreCrossed(into(100, 116), into(516, 500)));
  EXPECT_FALSE(AreCrossed(into(100, 116), into(500, 516)));
  EXPECT_FALSE(AreCrossed(into(100, 116), into(900, 500)));
  EXPECT_FALSE(AreCrossed(into(100, 116, "left"), into(516, 500, "left")));
}

TEST_F(DownloadMatching, MayGrowUnlessTheLastOneIsReplaced) {
  EXPECT_EQ(Fault({Of(1, "last")}, {Of(1, "peek"), Of(1, "last"), Of(2, "more")}), std::nullopt);
  EXPECT_EQ(Fault({Of(1, "last")}, {Of(1, "last"), Of(1, "next")}), Mismatch::Kind::kSuperseded);
}

TEST_F(DownloadMatching, AFlagIsNotFoundInsideAnotherResult) {
  const std::string zeros(200, '\0');
  const std::string flag(4, '\0');
  EXPECT_NE(Fault({Of(1, flag), Of(2, zeros)},
                  {Of(1, "five"), Of(2, zeros.substr(100)), Of(2, zeros.substr(100), 100)}),
            std::nullopt);
}

TEST_F(DownloadMatching, WhoseDataWasNotKeptMatchOnlyByDigest) {
  Download unkept = Of(1, Floats({1, 2}), 0, "float");
  unkept.content = {};
  EXPECT_EQ(Fault({unkept}, {Of(1, Floats({1, 2}))}), std::nullopt);
  EXPECT_EQ(Fault({unkept}, {Of(1, Floats({1, 2.000001F}))}), Mismatch::Kind::kNotKept);
}

TEST(ByteRanges, CountWhatABitmapCounts) {
  std::mt19937 random(1);
  const auto any_box = [&] {
    return flow::Box{0, random() % 100, 1 + random() % 8, 1 + random() % 3, 8 + random() % 4};
  };
  for (int trial = 0; trial < 200; ++trial) {
    ByteRanges ranges;
    std::vector<bool> bits(200);
    for (int step = 0; step < 20; ++step) {
      const flow::Box box = any_box();
      uint64_t lacking = 0;
      box.ForEachPart([&](uint64_t start, uint64_t bytes) {
        for (uint64_t at = start; at < start + bytes; bits[at++] = true)
          lacking += bits[at] ? 0U : 1U;
      });
      ASSERT_EQ(ranges.Lacks(box), lacking);
      ranges.Add(box);
    }
  }
}

TEST_F(DownloadMatching, TakesTheSameReadBeforeACopyOfItsData) {
  const std::string first = Floats(std::vector<float>(16, 1.5));
  const std::string last = Floats(std::vector<float>(16, 2.5));
  const std::vector base = {Of(1, first, 0, "float"), Of(1, last, 0, "float")};
  for (const std::string& data : {last, Floats(std::vector<float>(16, 2.5000002F))}) {
    for (const bool is_view : {false, true}) {
      Download copy = Of(2, data);
      copy.lineage = 1;
      copy.is_view = is_view;
      EXPECT_EQ(Fault(base, {Of(1, first), copy, Of(1, data)}), std::nullopt);
    }
  }
}

TEST_F(DownloadMatching, ThatAreOnlyViewsStandInForAReadThatIsGoneAndNotForOneOfOtherData) {
  Download view = Of(1, std::string(64, 'a'));
  view.is_view = true;
  const std::vector base = {Of(1, std::string(64, 'a'))};
  EXPECT_EQ(Fault(base, {view}), std::nullopt);
  EXPECT_EQ(Fault(base, {view, Of(2, std::string(64, 'b'))}), Mismatch::Kind::kOtherData);
  EXPECT_EQ(Fault(base, {view, Of(2, std::string(128, 'b'))}), Mismatch::Kind::kAbsent);
}

}  // namespace
}  // namespace clgate
