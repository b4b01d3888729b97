#include "gate/outputs/tuning_outputs.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "gate/tune/axis_effects.hpp"

namespace clgate {
namespace {

// The fastest takes 100 ns.
TunedCase RacedCase(const std::string& name, Placing placing, double time_ns) {
  const double change = time_ns / 100 - 1;
  return {name, placing, "", time_ns, change, Interval{change, change}, 5};
}

// The driver's choice is slow only with width 2, and width 16 fails with depth 2.
TunedSize SizeOfThreeAxes() {
  return {"k/n:9",
          {RacedCase("k/n:9/wg:64/depth:1/width:16", Placing::kBest, 100),
           RacedCase("k/n:9/wg:0/depth:1/width:16", Placing::kTied, 104),
           RacedCase("k/n:9/wg:64/depth:2/width:4", Placing::kSlower, 150),
           RacedCase("k/n:9/wg:64/depth:1/width:4", Placing::kSlower, 200),
           RacedCase("k/n:9/wg:64/depth:1/width:2", Placing::kSlower, 410),
           RacedCase("k/n:9/wg:0/depth:2/width:2", Placing::kSlower, 900),
           RacedCase("k/n:9/wg:64/depth:2/width:16", Placing::kBroken, 1)}};
}

TEST(TuningOutputs, LeadWithTheWinnerThenTheAxesAndTheirMap) {
  EXPECT_THAT(TerminalText({"Chip", 0.05, 5, 1, {SizeOfThreeAxes()}}), ::testing::StartsWith(R"(Chip
The best configuration:
  k/n:9: --axis wg=64 --axis depth=1 --axis width=16  # tied with 1 other
The figures leave out 1 broken configuration, listed below with the reason.

What the worst value of each axis costs, with the other axes at their best for it:
  axis      matters   best   worst
  width   4.1 times     16       2
  depth         50%      1       2
  wg             4%     64    auto

How far the fastest configuration with each pair of values is behind:
  width \ depth         1      2
  2                  4.1x   9.0x
  4                  2.0x   +50%
  16              fastest      -

status )"));
}

TEST(TuningOutputs, GiveTheOptionsAndAxesInJson) {
  const Json size = ToJson(Tuning{"Chip", 0.05, 5, 1, {SizeOfThreeAxes()}})["sizes"][0];
  EXPECT_EQ(size["options"], "--axis wg=64 --axis depth=1 --axis width=16");
  EXPECT_EQ(size["axes"][1], Json::parse(R"({"name": "depth", "effect": 0.5,
      "values": [{"value": "1", "change": 0.0}, {"value": "2", "change": 0.5}]})"));
}

TEST(TuningOutputs, FoldTheSlowerAndNoWinnerOrBrokenOne) {
  TunedSize size{"k", {RacedCase("k/v:0", Placing::kBest, 100)}};
  for (int i = 1; i < 10; ++i)
    size.cases.push_back(RacedCase(fmt::format("k/v:{}", i), Placing::kTied, 101));
  for (int i = 10; i < 90; ++i)
    size.cases.push_back(RacedCase(fmt::format("k/v:{}", i), Placing::kSlower, 100 + i));
  for (int i = 90; i < 100; ++i) size.cases.push_back({fmt::format("k/v:{}", i), Placing::kBroken});
  const std::string text = TerminalText({"Chip", 0.05, 5, 1, {size}});
  for (int i = 0; i < 100; ++i) {
    const auto lists = [&](char end) {
      return text.find(fmt::format("k/v:{}{}", i, end)) != std::string::npos;
    };
    EXPECT_EQ(lists(' ') || lists('\n'), i < 15 || i >= 90) << i;
  }
  EXPECT_THAT(text, ::testing::HasSubstr("and 75 more slower, +15.0% to +89.0% behind"));
}

TEST(TuningOutputs, QuoteTheOptionsAndGiveNoneWithoutAWinner) {
  TunedSize size{"k", {RacedCase("k/v:a $b", Placing::kBest, 100), {"k/v:c", Placing::kSkipped}}};
  EXPECT_EQ(WinningOptions(size), "--axis 'v=a $b'");
  EXPECT_TRUE(AxisEffectsOf(size).empty());
  size.cases.front().placing = Placing::kUndecided;
  EXPECT_EQ(WinningOptions(size), "");
}

TEST(TuningOutputs, PutAnAxisValuesInAscendingOrder) {
  TunedSize size{"k", {}};
  for (const std::string value : {"16x16", "10", "0.25", "8x8", "-1", "0.5", "9"})
    size.cases.push_back(RacedCase("k/v:" + value, Placing::kTied, 100));
  std::vector<std::string> values;
  std::ranges::transform(AxisEffectsOf(size).at(0).values, std::back_inserter(values),
                         &AxisValue::value);
  EXPECT_THAT(values, ::testing::ElementsAre("-1", "0.25", "0.5", "9", "10", "8x8", "16x16"));
}

}  // namespace
}  // namespace clgate
