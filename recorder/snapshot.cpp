#include "recorder/snapshot.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <optional>

#include "protocol/image_names.hpp"
#include "recorder/boxes.hpp"
#include "recorder/drivers.hpp"
#include "recorder/usm.hpp"

namespace clgate::recorder {
namespace {

constexpr std::array<size_t, 3> kCorner = {0, 0, 0};

template <typename Value>
Value MemoryInfo(cl_mem object, cl_mem_info name) {
  return Info<Value, &cl_icd_dispatch::clGetMemObjectInfo>(object, name);
}

Region RegionOfImage(cl_mem image, const image_names::Kind& kind) {
  constexpr auto kQuery = &cl_icd_dispatch::clGetImageInfo;
  const auto format = Info<cl_image_format, kQuery>(image, CL_IMAGE_FORMAT);
  const auto* const order = EntryFor(format.image_channel_order, image_names::kOrders);
  const auto* const channel = EntryFor(format.image_channel_data_type, image_names::kChannels);
  if (order == nullptr || channel == nullptr)
    return {.not_replayable_reason = "it takes an image of a packed, depth or sRGB format"};
  Region region{.object = image, .pixels = {1, 1, 1}};
  std::array<cl_image_info, 3> sizes = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
  if (std::string_view(kind.name).ends_with("array_t"))
    sizes.at(kind.sizes - 1) = CL_IMAGE_ARRAY_SIZE;
  MemoryRecord& record = region.record;
  record = {.bytes = Info<size_t, kQuery>(image, CL_IMAGE_ELEMENT_SIZE),
            .format = {order->name, channel->name},
            .kind = kind.name,
            .type = channel->scalar + (order->lanes == 1 ? "" : std::to_string(order->lanes))};
  for (size_t d = 0; d < kind.sizes; ++d) {
    record.image.push_back(region.pixels.at(d) = Info<size_t, kQuery>(image, sizes.at(d)));
    record.bytes *= record.image.back();
  }
  return region;
}

cl_event ReadThroughCopy(cl_command_queue queue, const Region& region, cl_uint count,
                         const cl_event* waits, char* content) {
  const cl_icd_dispatch& driver = DriverOf(queue);
  cl_mem copy = driver.clCreateBuffer(MemoryInfo<cl_context>(region.object, CL_MEM_CONTEXT),
                                      CL_MEM_READ_WRITE, region.record.bytes, nullptr, nullptr);
  if (copy == nullptr) return nullptr;
  cl_event copied = nullptr;
  cl_event read = nullptr;
  if (region.record.image.empty()) {
    driver.clEnqueueCopyBuffer(queue, region.object, copy, region.offset, 0, region.record.bytes,
                               count, waits, &copied);
  } else {
    driver.clEnqueueCopyImageToBuffer(queue, region.object, copy, kCorner.data(),
                                      region.pixels.data(), 0, count, waits, &copied);
  }
  if (copied != nullptr) {
    driver.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, region.record.bytes, content, 1, &copied,
                               &read);
    driver.clReleaseEvent(copied);
  }
  driver.clReleaseMemObject(copy);
  return read;
}

}  // namespace

// In huge pages, since a fault for each small one costs more than the read.
void MakeRoom(std::string& content, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20U;
  content.reserve(bytes);
  const size_t lead = -reinterpret_cast<uintptr_t>(content.data()) % kHugePage;
  if (bytes > lead + kHugePage) madvise(content.data() + lead, bytes - lead, MADV_HUGEPAGE);
  content.resize(bytes);
}

bool HasEnded(cl_event event) {
  return Info<cl_int, &cl_icd_dispatch::clGetEventInfo>(event, CL_EVENT_COMMAND_EXECUTION_STATUS) <=
         CL_COMPLETE;
}

Region Region::Of(cl_mem object) {
  const auto type = MemoryInfo<cl_mem_object_type>(object, CL_MEM_TYPE);
  if (const auto* const kind = EntryFor(type, image_names::kKinds)) {
    const Region image = RegionOfImage(object, *kind);
    auto* const beneath = BufferBeneath(object);
    return beneath != nullptr && image.not_replayable_reason == nullptr ? Of(beneath) : image;
  }
  auto* const parent = MemoryInfo<cl_mem>(object, CL_MEM_ASSOCIATED_MEMOBJECT);
  Region region{.object = parent != nullptr ? parent : object,
                .offset = MemoryInfo<size_t>(object, CL_MEM_OFFSET),
                .record = {.bytes = MemoryInfo<size_t>(object, CL_MEM_SIZE)}};
  if ((MemoryInfo<cl_mem_flags>(region.object, CL_MEM_FLAGS) &
       (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0)
    region.record.place = "host";
  return region;
}

bool Region::Overlaps(const Region& other) const {
  return object == other.object && block == other.block && offset < other.end() &&
         other.offset < end();
}

cl_event StartReading(cl_command_queue queue, const Region& region, const Events& waits,
                      char* content) {
  const cl_icd_dispatch& driver = DriverOf(queue);
  const auto count = static_cast<cl_uint>(waits.size());
  const cl_event* const list = waits.empty() ? nullptr : waits.data();
  cl_event read = nullptr;
  if (region.block != nullptr) {
    std::optional<UsmCall> usm;
    if (region.is_usm) usm.emplace(queue, "");
    DriverOf(queue).clEnqueueSVMMemcpy(queue, CL_FALSE, content, region.block + region.offset,
                                       region.record.bytes, count, list, &read);
  } else if ((MemoryInfo<cl_mem_flags>(region.object, CL_MEM_FLAGS) &
              (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) != 0) {
    read = ReadThroughCopy(queue, region, count, list, content);
  } else if (region.record.image.empty()) {
    driver.clEnqueueReadBuffer(queue, region.object, CL_FALSE, region.offset, region.record.bytes,
                               content, count, list, &read);
  } else {
    driver.clEnqueueReadImage(queue, region.object, CL_FALSE, kCorner.data(), region.pixels.data(),
                              0, 0, content, count, list, &read);
  }
  return read;
}

}  // namespace clgate::recorder
