#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace clgate {

inline constexpr cl_device_info kPciBusInfo = 0x410F;  // of cl_khr_pci_bus_info

// The loader's functions, or those of a driver's own table.
struct DeviceQueries {
  decltype(&clGetDeviceInfo) device_info;
  decltype(&clGetPlatformInfo) platform_info;
  decltype(&clGetDeviceIDs) device_ids;
};

// Tells a device from others of its name on one machine. It has three lines: the platform with its
// version, the place on the PCI bus, and the index in the platform. The index is last, since a
// variable such as CUDA_VISIBLE_DEVICES changes it. A sub-device has the address of its root.
inline std::string DeviceAddress(cl_device_id device, const DeviceQueries& ask) {
  for (cl_device_id parent = device; parent != nullptr;) {
    device = parent;
    parent = nullptr;
    ask.device_info(device, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, nullptr);
  }
  cl_platform_id platform = nullptr;
  ask.device_info(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  if (platform == nullptr) return "";

  const auto text_of = [&](cl_platform_info name) {
    std::array<char, 1024> text{};
    ask.platform_info(platform, name, text.size() - 1, text.data(), nullptr);
    return std::string(text.data());
  };
  std::string address = text_of(CL_PLATFORM_NAME) + ", " + text_of(CL_PLATFORM_VERSION) + '\n';

  std::array<cl_uint, 4> place{};
  if (ask.device_info(device, kPciBusInfo, sizeof place, place.data(), nullptr) == CL_SUCCESS) {
    for (const cl_uint part : place) address += std::to_string(part) + ':';
    address.pop_back();
  }

  cl_uint count = 0;
  ask.device_ids(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<cl_device_id> all(count);
  if (count > 0) ask.device_ids(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr);
  return address + '\n' + std::to_string(std::ranges::find(all, device) - all.begin());
}

}  // namespace clgate
