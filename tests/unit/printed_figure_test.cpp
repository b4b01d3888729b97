#include "gate/model/printed_figure.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "io/error.hpp"

namespace clgate {

namespace {

std::optional<double> Found(const std::string& figure, const std::string& output) {
  return PrintedFigure::Parse(figure).FindIn(output);
}

std::string DirectionsOf(const std::string& figure) {
  std::string names;
  for (const Metric& metric : PrintedFigure::Parse(figure).Metrics())
    names += metric.better == Direction::kHigher ? "higher " : "lower ";
  return names;
}

TEST(PrintedFigure, ComesFromTheLastLineThatMatches) {
  EXPECT_EQ(Found(R"(x=speed: (\S+))", "speed: 1\nspeed: 2.5e3\ndone\n"), 2500);
  EXPECT_EQ(Found(R"(x=^at (\d+)$)", "at 1\rat 2\rat 3\r\n"), 3);
  EXPECT_EQ(Found(R"(x=a=(\S+))", "a=\x1b[1;32m+7\x1b[0m"), 7);
  EXPECT_EQ(Found(R"(x=\d+)", "no group 12"), 12);
  EXPECT_EQ(Found("x=speed", "\n\nnothing\n"), std::nullopt);
}

TEST(PrintedFigure, IsNoNumberUnlessAllOfItsGroupIsOne) {
  for (const char* text : {"1,234.5", "12ms", "fast"})
    EXPECT_TRUE(std::isnan(Found(R"(x=(\S+))", text).value_or(0))) << text;
}

TEST(PrintedFigure, IsJudgedBothWaysUnlessItsDirectionIsClear) {
  EXPECT_EQ(DirectionsOf("time:higher=(.*)"), "higher ");
  EXPECT_EQ(DirectionsOf("fps=(.*)"), "higher ");
  EXPECT_EQ(DirectionsOf(R"(x=(\S+) tokens/s)"), "higher ");
  EXPECT_EQ(DirectionsOf(R"(x=took (\S+) ms)"), "lower ");
  EXPECT_EQ(DirectionsOf("x=eval time.* (.*) tokens per second"), "lower higher ");
  EXPECT_EQ(DirectionsOf("step=(.*) seconds per step, or sec/sample"), "lower higher ");
  EXPECT_EQ(DirectionsOf("score=(.*)"), "lower higher ");
}

TEST(PrintedFigure, NeedsANameAndARegex) {
  for (const char* text : {"x", "x=", "=a", "a/b=c", "x:faster=a", "x=("})
    EXPECT_THROW(PrintedFigure::Parse(text), UsageError) << text;
}

}  // namespace

}  // namespace clgate
