#include "io/quantity.hpp"

#include <gtest/gtest.h>

#include "io/error.hpp"
#include "protocol/exit_code.hpp"

namespace clgate {
namespace {

TEST(Quantity, CountsTakeBinaryPrefixesAndNeverWrap) {
  EXPECT_EQ(ParseCount("1000"), 1000);
  EXPECT_EQ(ParseCount("64Ki"), 65536);
  EXPECT_EQ(ParseCount("4Gi"), uint64_t{1} << 32U);
  for (const char* text : {"", "-1", "1.5", "4M", "Ki", "17179869184Gi"}) {
    EXPECT_EQ(ParseCount(text), std::nullopt) << text;
  }
}

TEST(Quantity, DurationsAndSharesNeedTheirUnit) {
  EXPECT_EQ(ParseDuration("200ms", "").count(), 0.2);
  EXPECT_EQ(ParseDuration("5m", "").count(), 300);
  EXPECT_EQ(ParsePercentage("0.5%", ""), 0.005);
  for (const char* text : {"5", "0s", "-1s", "infs", "0%", "nan%"}) {
    EXPECT_THROW(ParseDuration(text, ""), UsageError) << text;
    EXPECT_THROW(ParsePercentage(text, ""), UsageError) << text;
  }
}

TEST(Quantity, TimesHaveThreeDigits) {
  EXPECT_EQ(FormatNanoseconds(9.994), "9.99 ns");
  EXPECT_EQ(FormatNanoseconds(999.6), "1.00 us");
  EXPECT_EQ(FormatNanoseconds(12.34e9), "12.3 s");
}

}  // namespace
}  // namespace clgate
