#include "protocol/case_name.hpp"

#include <gtest/gtest.h>

#include "protocol/hash.hpp"
#include "protocol/selection.hpp"

namespace clgate {
namespace {

TEST(CaseName, IdentityIgnoresTheOrderOfAxesAndTimingSuffixes) {
  EXPECT_EQ(CaseIdentity("f/size:1/wg:2/iterations:9/min_time:0.5/repeats:3/manual_time"),
            CaseIdentity("f/wg:2/size:1"));
  EXPECT_NE(CaseIdentity("f/size:1/wg:2"), CaseIdentity("f/size:2/wg:1"));
}

TEST(CaseName, UnnamedArgumentsKeepTheirOrder) {
  EXPECT_NE(CaseIdentity("f/1/2"), CaseIdentity("f/2/1"));
  EXPECT_TRUE(SettingsOf("f/std::vector<int>").empty());
}

TEST(CaseName, AFilterSearchesAndALeadingMinusNegatesIt) {
  EXPECT_TRUE(Filter("size:1/").Admits("f/size:1"));
  EXPECT_TRUE(Filter("size:1$").Admits("f/size:1"));
  EXPECT_FALSE(Filter("-size").Admits("f/size:1"));
  EXPECT_TRUE(Filter("all").Admits("f"));
}

TEST(CaseName, ALiteralMatchesOnlyItself) {
  const std::string name = R"(f<a[2]>(x|y)*+?{1}^$\.)";
  EXPECT_TRUE(Pattern(Pattern::Literal(name)).MatchesWhole(name));
  EXPECT_FALSE(Pattern(Pattern::Literal("a.c")).IsFoundIn("abc"));
}

// Stored fingerprints and the split into shards depend on these values.
TEST(Hash, NeverChanges) {
  EXPECT_EQ(Mix(0x9E3779B97F4A7C15U), 0xE220A8397B1DCDAFU);
  EXPECT_EQ(HashText("saxpy/size:1024"), "19ada1aa32c40fc9");
}

}  // namespace
}  // namespace clgate
