#include "recorder/boxes.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "recorder/drivers.hpp"

namespace clgate::recorder {
namespace {

size_t ImageInfo(cl_mem image, cl_image_info name) {
  return Info<size_t, &cl_icd_dispatch::clGetImageInfo>(image, name);
}

cl_mem_object_type TypeOf(cl_mem memory) {
  return Info<cl_mem_object_type, &cl_icd_dispatch::clGetMemObjectInfo>(memory, CL_MEM_TYPE);
}

}  // namespace

flow::Box BoxOf(const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch) {
  if (row_pitch == 0) row_pitch = region[0];
  if (slice_pitch == 0) slice_pitch = region[1] * row_pitch;
  return {0,          origin[0] + origin[1] * row_pitch + origin[2] * slice_pitch,
          region[0],  region[1],
          row_pitch,  region[2],
          slice_pitch};
}

std::vector<uint64_t> ImageSizesOf(cl_mem memory) {
  const cl_mem_object_type type = TypeOf(memory);
  if (type == CL_MEM_OBJECT_BUFFER) return {};
  const auto format =
      Info<cl_image_format, &cl_icd_dispatch::clGetImageInfo>(memory, CL_IMAGE_FORMAT);
  const auto extent = [&](cl_image_info name, cl_mem_object_type array_type) {
    return std::max<size_t>(ImageInfo(memory, type == array_type ? CL_IMAGE_ARRAY_SIZE : name), 1);
  };
  return {type,
          format.image_channel_order,
          format.image_channel_data_type,
          ImageInfo(memory, CL_IMAGE_ELEMENT_SIZE),
          ImageInfo(memory, CL_IMAGE_WIDTH),
          extent(CL_IMAGE_HEIGHT, CL_MEM_OBJECT_IMAGE1D_ARRAY),
          extent(CL_IMAGE_DEPTH, CL_MEM_OBJECT_IMAGE2D_ARRAY),
          BufferBeneath(memory) != nullptr ? ImageInfo(memory, CL_IMAGE_ROW_PITCH) : 0};
}

cl_mem BufferBeneath(cl_mem memory) {
  if (TypeOf(memory) == CL_MEM_OBJECT_BUFFER) return nullptr;
  auto* whole =
      Info<cl_mem, &cl_icd_dispatch::clGetMemObjectInfo>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (whole == nullptr)
    whole = Info<cl_mem, &cl_icd_dispatch::clGetImageInfo>(memory, CL_IMAGE_BUFFER);
  return whole != nullptr && TypeOf(whole) == CL_MEM_OBJECT_BUFFER ? whole : nullptr;
}

flow::Box ImageBoxOf(cl_mem image, const size_t* origin, const size_t* region) {
  const std::vector<uint64_t> sizes = ImageSizesOf(image);
  const size_t pixel = sizes.at(flow::kPixelBytes);
  const size_t row = std::max(pixel * sizes.at(flow::kWidth), sizes.at(flow::kRowPitch));
  return BoxOf(std::array{origin[0] * pixel, origin[1], origin[2]}.data(),
               std::array{region[0] * pixel, region[1], region[2]}.data(), row,
               row * sizes.at(flow::kHeight));
}

flow::Box HostBoxOf(cl_mem image, const size_t* region, size_t row_pitch, size_t slice_pitch) {
  // The rows of an array of lines are its slices.
  if (TypeOf(image) == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch != 0)
    row_pitch = std::exchange(slice_pitch, 0);
  return BoxOf(
      std::array<size_t, 3>().data(),
      std::array{region[0] * ImageInfo(image, CL_IMAGE_ELEMENT_SIZE), region[1], region[2]}.data(),
      row_pitch, slice_pitch);
}

}  // namespace clgate::recorder
