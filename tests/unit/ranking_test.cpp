#include "io/ranking.hpp"

#include <gmock/gmock.h>

namespace clgate {
namespace {

TEST(Ranking, ComparesOnlyCasesThatDoTheSameWork) {
  EXPECT_EQ(RankingText({{"a/n:1/wg:8", "x", 150},
                         {"a/n:1/wg:16", "x", 100},
                         {"a/n:1/wg:32", "x", 112},
                         {"a/n:1/wg:64", "x", 0},
                         {"a/n:2/wg:8", "y", 1},
                         {"b/n:1/wg:8", "x", 1}}),
            "\nThe best configuration for each size, by one pass that noise may have swayed:\n"
            "  a/n:1: wg:16 at 100 ns; then wg:32 +12%, wg:8 +50%\n"
            "To be sure, race them with `clgate tune`.\n");
  EXPECT_EQ(RankingText({{"a/n:1", "", 1}, {"a/n:2", "", 2}}), "");
}

TEST(Ranking, NamesNoWinnerWhoseOutputDiffers) {
  const RankedCase wrong("a/wg:8", "x", 10, "odd");
  const RankedCase right("a/wg:16", "x", 100, "usual");
  EXPECT_THAT(RankingText({wrong, right}),
              testing::HasSubstr("a: none, since their outputs differ\n"));
  EXPECT_THAT(
      RankingText({wrong, right, {"a/wg:32", "x", 150, "usual"}}),
      testing::HasSubstr("a: wg:16 at 100 ns; then wg:8 with another output, wg:32 +50%\n"));
}

}  // namespace
}  // namespace clgate
