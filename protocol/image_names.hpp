#pragma once

#include <CL/cl.h>

#include <array>
#include <cstddef>
#include <cstdint>

// The words of a workload file for images and samplers. The recorder writes them, and clgate-bench
// reads them.
namespace clgate::image_names {

struct Order {
  const char* name;
  cl_channel_order code;
  size_t lanes;
};
inline constexpr std::array<Order, 9> kOrders = {{{"R", CL_R, 1},
                                                  {"A", CL_A, 1},
                                                  {"INTENSITY", CL_INTENSITY, 1},
                                                  {"LUMINANCE", CL_LUMINANCE, 1},
                                                  {"RG", CL_RG, 2},
                                                  {"RA", CL_RA, 2},
                                                  {"RGBA", CL_RGBA, 4},
                                                  {"BGRA", CL_BGRA, 4},
                                                  {"ARGB", CL_ARGB, 4}}};

struct Channel {
  const char* name;
  cl_channel_type code;
  const char* scalar;  // of the stored values
};
inline constexpr std::array<Channel, 12> kChannels = {
    {{"SNORM_INT8", CL_SNORM_INT8, "char"},
     {"SNORM_INT16", CL_SNORM_INT16, "short"},
     {"UNORM_INT8", CL_UNORM_INT8, "uchar"},
     {"UNORM_INT16", CL_UNORM_INT16, "ushort"},
     {"SIGNED_INT8", CL_SIGNED_INT8, "char"},
     {"SIGNED_INT16", CL_SIGNED_INT16, "short"},
     {"SIGNED_INT32", CL_SIGNED_INT32, "int"},
     {"UNSIGNED_INT8", CL_UNSIGNED_INT8, "uchar"},
     {"UNSIGNED_INT16", CL_UNSIGNED_INT16, "ushort"},
     {"UNSIGNED_INT32", CL_UNSIGNED_INT32, "uint"},
     {"HALF_FLOAT", CL_HALF_FLOAT, "half"},
     {"FLOAT", CL_FLOAT, "float"}}};

struct Kind {
  const char* name;  // as a kernel declares it
  cl_mem_object_type code;
  size_t sizes;  // an array's last is its length
};
// The first three are the defaults for their number of sizes.
inline constexpr std::array<Kind, 6> kKinds = {
    {{"image1d_t", CL_MEM_OBJECT_IMAGE1D, 1},
     {"image2d_t", CL_MEM_OBJECT_IMAGE2D, 2},
     {"image3d_t", CL_MEM_OBJECT_IMAGE3D, 3},
     {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1},
     {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 2},
     {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 3}}};

struct Mode {
  const char* name;
  cl_uint code;
};
inline constexpr std::array<Mode, 5> kAddressing = {
    {{"NONE", CL_ADDRESS_NONE},
     {"CLAMP", CL_ADDRESS_CLAMP},
     {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
     {"REPEAT", CL_ADDRESS_REPEAT},
     {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT}}};
inline constexpr std::array<Mode, 2> kFilters = {
    {{"NEAREST", CL_FILTER_NEAREST}, {"LINEAR", CL_FILTER_LINEAR}}};

// Null for a code that has no word.
template <typename Entry, size_t kSize>
const Entry* EntryFor(uint64_t code, const std::array<Entry, kSize>& entries) {
  for (const Entry& entry : entries) {
    if (entry.code == code) return &entry;
  }
  return nullptr;
}

}  // namespace clgate::image_names
