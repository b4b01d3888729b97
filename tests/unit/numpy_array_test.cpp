#include "fixtures/workload_file/numpy_array.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "io/error.hpp"

namespace clgate::test {
namespace {

using Shape = std::vector<uint64_t>;

NumpyHeader HeaderOfBytes(const Shape& shape, bool is_fortran_order) {
  return {0, shape, is_fortran_order, "uint8", {{"uint8", 0}}, 1};
}

// The array's elements, each of which is its own place in C's order, laid out in either order.
Bytes Laid(const Shape& shape, bool is_fortran_order) {
  Bytes bytes(std::reduce(shape.begin(), shape.end(), uint64_t{1}, std::multiplies()));
  for (size_t element = 0; element < bytes.size(); ++element) {
    size_t place = 0;
    size_t c_stride = bytes.size();
    size_t fortran_stride = 1;
    for (const uint64_t extent : shape) {
      c_stride /= extent;
      place += element / c_stride % extent * (is_fortran_order ? fortran_stride : c_stride);
      fortran_stride *= extent;
    }
    bytes[place] = static_cast<std::byte>(element);
  }
  return bytes;
}

BufferPlan BufferOf(const char* type) { return {ElementType::Parse(type).value()}; }

TEST(NumpyArray, GivesTheOrderThatIsAskedForHoweverItIsStored) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Shape shape(1 + random() % 4);
    for (uint64_t& extent : shape) extent = 1 + random() % 4;
    const bool is_fortran_order = random() % 2 == 0;
    const bool is_by_columns = random() % 2 == 0;
    const Bytes stored = Laid(shape, is_fortran_order);
    const Content file(stored.size(), [&](size_t offset, std::span<std::byte> into) {
      std::copy_n(&stored[offset], into.size(), into.begin());
    });
    const Content read =
        Rearrangement::For(BufferOf("uchar"), HeaderOfBytes(shape, is_fortran_order), is_by_columns)
            .AppliedTo(file);
    ASSERT_FALSE(FirstDifference(read, Content(Laid(shape, is_by_columns)))) << trial;
  }
}

bool Fits(const BufferPlan& buffer, const Shape& shape) {
  try {
    Rearrangement::For(buffer, HeaderOfBytes(shape, false), false);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

TEST(NumpyArray, HasRowsOfWholeVectors) {
  for (const Shape& shape : {Shape{24}, {6, 4}, {3, 8}})
    EXPECT_TRUE(Fits(BufferOf("uchar4"), shape));
  for (const Shape& shape : {Shape{8, 3}, {12, 2}, {4, 6}})
    EXPECT_FALSE(Fits(BufferOf("uchar4"), shape));
  EXPECT_TRUE(Fits(BufferOf("uchar3"), {6, 4}));
  EXPECT_FALSE(Fits(BufferOf("uchar3"), {3, 8}));
}

TEST(NumpyArray, HasTheRowsOfItsImage) {
  BufferPlan image = BufferOf("uchar4");
  image.image = ImageShape{{6, 5}, {}, {}};
  for (const Shape& shape : {Shape{5, 6, 4}, {5, 24}, {30, 4}, {120}})
    EXPECT_TRUE(Fits(image, shape));
  for (const Shape& shape : {Shape{6, 5, 4}, {4, 5, 6}, {5, 8, 3}})
    EXPECT_FALSE(Fits(image, shape));
}

}  // namespace
}  // namespace clgate::test
