#pragma once

#include <CL/cl.h>

#include "store/flow_format.hpp"

namespace clgate::recorder {

// From the arguments of a call on a rectangle. A pitch of 0 stands for packed rows or slices.
flow::Box BoxOf(const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch);

// What a flow says of an image that is created. Empty for a buffer.
std::vector<uint64_t> ImageSizesOf(cl_mem memory);

// Of the packed pixels of an image.
flow::Box ImageBoxOf(cl_mem image, const size_t* origin, const size_t* region);

// Of the same pixels in the host's memory.
flow::Box HostBoxOf(cl_mem image, const size_t* region, size_t row_pitch, size_t slice_pitch);

// The buffer that an image lies over. Null for any other memory.
cl_mem BufferBeneath(cl_mem memory);

}  // namespace clgate::recorder
