#include "io/ranking.hpp"

#include <gtest/gtest.h>

namespace clgate {
namespace {

TEST(Ranking, ComparesOnlyCasesThatDoTheSameWork) {
  EXPECT_EQ(RankingText({{"a/n:1/wg:8", "x", 150},
                         {"a/n:1/wg:16", "x", 100},
                         {"a/n:1/wg:32", "x", 112},
                         {"a/n:1/wg:64", "x", 0},
                         {"a/n:2/wg:8", "y", 1},
                         {"b/n:1/wg:8", "x", 1}}),
            "\nThe best configuration for each size:\n"
            "  a/n:1: wg:16 at 100 ns; then wg:32 +12%, wg:8 +50%\n");
  EXPECT_EQ(RankingText({{"a/n:1", "", 1}, {"a/n:2", "", 2}}), "");
}

}  // namespace
}  // namespace clgate
