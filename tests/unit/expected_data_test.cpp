#include "gate/recording/expected_data.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

namespace clgate {
namespace {

template <typename Number>
std::string DataOf(const std::vector<Number>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number)};
}

template <typename Number>
bool Passes(const std::vector<Number>& expected, const std::vector<Number>& actual,
            const std::string& type, FloatTolerance tolerance = {},
            const RoundingNoise& noise = {}) {
  const std::string wanted = DataOf(expected);
  return !ExpectedData(wanted, type, tolerance, noise).FirstDifference(DataOf(actual));
}

TEST(ExpectedValues, AllowEachTypeItsOwnRounding) {
  EXPECT_TRUE(Passes<float>({1.5F}, {1.500001F}, "float"));
  EXPECT_FALSE(Passes<float>({1.5F}, {1.5001F}, "float"));
  EXPECT_TRUE(Passes<double>({1.5}, {1.5 + 1e-14}, "double"));
  EXPECT_FALSE(Passes<double>({1.5}, {1.5 + 1e-8}, "double"));
  EXPECT_TRUE(Passes<double>({1.5}, {1.5 + 1e-8}, "double", {1e-6}));
  EXPECT_TRUE(Passes<uint16_t>({0x3C00, 0x0001}, {0x3C01, 0x0002}, "half"));
  EXPECT_FALSE(Passes<uint16_t>({0x3C00}, {0x3C03}, "half"));
}

TEST(ExpectedValues, PassNoWrongIntegerWhateverItLooksLike) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<uint32_t> words(64);
    for (uint32_t& word : words) word = 0x3F800000 + random() % 0x800000;
    std::vector<uint32_t> wrong = words;
    const size_t place = random() % words.size();
    ++wrong[place];
    for (const char* type : {"", "uchar", "int"}) EXPECT_FALSE(Passes(words, wrong, type, {0.1}));
    EXPECT_EQ(Passes(words, wrong, R"({"id":"int","w":"float"})"), place % 2 == 1);
  }
  EXPECT_FALSE(Passes<uint32_t>({0x3F800000, 7}, {0x3F800000, 8}, "cast float"));
  EXPECT_FALSE(Passes<int32_t>({0x3F800000, -1}, {0x3F800000, -2}, "cast float"));
}

TEST(ExpectedValues, IgnorePaddingAndNameTheMember) {
  const char* const type = R"({"flag":"char","at":"float2"})";
  const std::string wanted = DataOf<float>({0, 0, 1, 2});
  const ExpectedData expected(wanted, type, {});
  EXPECT_FALSE(expected.FaultIn(DataOf<float>({0, 9, 1, 2}), "out"));
  EXPECT_THAT(expected.FaultIn(DataOf<float>({0, 0, 1, 3}), "out").value().detail,
              ::testing::StartsWith("out[0].at.s1 is 3, expected 2"));
}

TEST(ExpectedValues, FailACountInFloatsThatIsOffByOne) {
  std::vector<float> counts(64);
  std::iota(counts.begin(), counts.end(), 1e6F);
  std::vector<float> other = counts;
  other[5] = std::nextafter(other[5], 0.0F);
  EXPECT_TRUE(Passes(counts, other, "float"));
  other[5] = counts[5] + 1;
  EXPECT_FALSE(Passes(counts, other, "float"));
}

TEST(ExpectedValues, FailASingleCountThatIsOffByOne) {
  for (const float count : {200'000.0F, 1'000'000.0F, 8'000'000.0F})
    EXPECT_FALSE(Passes<float>({count}, {count + 1}, "float")) << count;
  EXPECT_FALSE(Passes<float>({5000}, {5001}, "float", {.growth = 100}));
  EXPECT_FALSE(Passes<float>({0.3F, 200'000}, {0.3F, 200'001}, "float"));
  EXPECT_FALSE(Passes<float>({200'000}, {200'001}, "float", {}, {{1e-4}}));
}

TEST(ExpectedValues, PassASumThatIsWholeByChance) {
  EXPECT_TRUE(Passes<float>({200'000}, {200'000.5F}, "float"));
  EXPECT_TRUE(Passes<float>({0.3F, 5'000'000}, {0.3F, 5'000'001}, "float"));
  EXPECT_TRUE(Passes<float>({5'000'000}, {5'000'001}, "float", {}, {{1e-6}}));
  EXPECT_TRUE(Passes<float>({2e7F}, {2e7F + 2}, "float"));
}

TEST(ExpectedValues, SuggestTheTypeThatPassesAnUnderflowInCastBytes) {
  const std::string wanted = DataOf<float>({1, 2, 3, 4, 1e-40F});
  const ExpectedData expected(wanted, "cast float", {});
  EXPECT_EQ(expected.FaultIn(DataOf<float>({1, 2, 3, 4, 0}), "out").value().passing_type, "float");
  EXPECT_EQ(expected.FaultIn(DataOf<float>({1, 2, 3, 5, 0}), "out").value().passing_type, "");
}

TEST(ExpectedValues, IgnoreEveryByteOfPaddingAndNoOther) {
  // A char, 3 bytes of padding, an int, a short, and 2 more bytes of padding.
  const std::string wanted(24, 'a');
  const ExpectedData expected(wanted, R"({"c":"char","i":"int","s":"short"})", {});
  std::string counts;
  for (size_t at = 0; at < wanted.size(); ++at)
    counts += expected.FirstDifference(std::string(wanted).replace(at, 1, "b")) ? 'x' : '.';
  EXPECT_EQ(counts, "x...xxxxxx..x...xxxxxx..");
}

TEST(ExpectedValues, SuggestAToleranceOnlyForRounding) {
  const std::string wanted = DataOf<float>({1.5F});
  const ExpectedData expected(wanted, "float", {});
  EXPECT_EQ(expected.FaultIn(DataOf<float>({1.501F}), "out").value().passing_relative, "0.00067");
  EXPECT_EQ(expected.FaultIn(DataOf<float>({1.6F}), "out").value().passing_relative, "");
}

// Sums of terms that cancel, as a matrix product has them.
class RowSums : public ::testing::TestWithParam<size_t> {
 protected:
  static constexpr size_t kRows = 64;

  // With `lanes` partial sums, and without the last `dropped` terms of the first row.
  static std::vector<float> Of(const std::string& data, size_t lanes = 1, size_t dropped = 0) {
    std::vector<float> terms(data.size() / sizeof(float)), sums;
    std::memcpy(terms.data(), data.data(), data.size());
    for (size_t row = 0; row < kRows; ++row) {
      std::vector<float> parts(lanes);
      for (size_t i = 0; i + (row == 0 ? dropped : 0) < GetParam(); ++i)
        parts[i % lanes] += terms[row * GetParam() + i];
      sums.push_back(std::accumulate(parts.begin(), parts.end(), 0.0F));
    }
    return sums;
  }
};

TEST_P(RowSums, PassInAnotherOrderAndFailWithOneTermLess) {
  std::mt19937 random(GetParam());
  const ValueLayout layout("float");
  for (int trial = 0; trial < 5; ++trial) {
    std::vector<float> terms(kRows * GetParam());
    for (size_t i = 0; i < terms.size(); ++i)
      terms[i] = std::uniform_real_distribution<float>(0.5, 1)(random) *
                 (i % GetParam() < GetParam() / 2 ? 1.0F : -1.0F);
    const std::string data = DataOf(terms);
    const std::vector<float> sums = Of(data);
    const RoundingNoise noise = NoiseIn(DataOf(sums), DataOf(Of(Nudged(data, layout, 1))),
                                        DataOf(Of(Nudged(data, layout, -1))), layout);
    EXPECT_FALSE(Passes(sums, Of(data, 8), "float"));
    EXPECT_TRUE(Passes(sums, Of(data, 8), "float", {}, noise));
    EXPECT_FALSE(Passes(sums, Of(data, 8, 1), "float", {}, noise));
  }
}
INSTANTIATE_TEST_SUITE_P(OfLength, RowSums, ::testing::Values(512, 2048));

TEST(RoundingNoise, IsNotExcusedByASentinel) {
  const std::string plain = DataOf<float>({1, 2, 3, 1e30F, 1e30F, 1e30F});
  const std::string stepped = DataOf<float>({5, 2, 3, 1e30F, 1e30F, 1e30F});
  EXPECT_LT(NoiseIn(plain, plain, stepped, ValueLayout("float")).at(0).absolute, 0.01);
}

// As in the transform of a lone spike: most values are tiny, and two are what is left of large
// ones.
TEST(RoundingNoise, CoversTheFewValuesInWhichLargeTermsCancel) {
  std::vector<double> plain(10'000);
  for (size_t i = 0; i < plain.size(); ++i) plain[i] = 1e-20 * static_cast<double>(i + 1);
  plain[0] = 3;
  std::vector<double> up = plain, rounded = plain, wrong = plain;
  up[0] = std::nextafter(3.0, 4.0);
  up[7] = 1e-16;
  rounded[8] = -3e-16;
  wrong[8] = 1e-14;
  const ValueLayout layout("double");
  const RoundingNoise noise = NoiseIn(DataOf(plain), DataOf(up), DataOf(plain), layout);
  EXPECT_FALSE(Passes(plain, rounded, "double"));
  EXPECT_TRUE(Passes(plain, rounded, "double", {}, noise));
  EXPECT_FALSE(Passes(plain, wrong, "double", {}, noise));
  EXPECT_LE(noise.at(0).absolute, MostNoiseIn(DataOf(plain), layout).at(0).absolute);
}

TEST(RoundingNoise, IsNoneWhereANudgeCrossesAStep) {
  const std::string plain = DataOf<float>({1, 2, 3, 4}), stepped = DataOf<float>({0, 1, 2, 3});
  const RoundingNoise noise = NoiseIn(plain, plain, stepped, ValueLayout("float"));
  EXPECT_EQ(noise.at(0).absolute + noise.at(0).relative, 0);
}

}  // namespace
}  // namespace clgate
