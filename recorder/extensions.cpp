#include "recorder/extensions.hpp"

#include <map>
#include <mutex>
#include <string_view>

#include "recorder/drivers.hpp"

namespace clgate::recorder {

namespace {

struct Extension {
  void* hook;
  std::map<const cl_icd_dispatch*, void*> functions = {};  // by driver
};

struct Extensions {
  std::mutex mutex;
  std::map<std::string_view, Extension> by_name;
};

// Never destroyed, since a program may use OpenCL as it exits.
Extensions& Hooked() {
  static auto* const extensions = new Extensions();
  return *extensions;
}

void* FindExtension(cl_platform_id platform, const char* name) {
  const auto find = DriverOf(platform).clGetExtensionFunctionAddressForPlatform;
  void* const found = find(platform, name);
  if (found == nullptr) return nullptr;
  const std::lock_guard lock(Hooked().mutex);
  const auto entry = Hooked().by_name.find(name);
  if (entry == Hooked().by_name.end()) return found;
  // One hook may need the driver's function for another, which the program never asks for.
  for (auto& [other, extension] : Hooked().by_name)
    extension.functions[&HookedDriverOf(platform)] = find(platform, std::string(other).c_str());
  return entry->second.hook;
}

}  // namespace

void HookExtension(const char* name, void* hook) {
  const std::lock_guard lock(Hooked().mutex);
  Hooked().by_name.try_emplace(name, Extension{hook});
}

void* ExtensionOf(const void* object, const char* name) {
  const std::lock_guard lock(Hooked().mutex);
  const auto& functions = Hooked().by_name.at(name).functions;
  const auto own = object != nullptr ? functions.find(&HookedDriverOf(object)) : functions.end();
  return (own != functions.end() ? own : functions.begin())->second;
}

void HookExtensions(cl_icd_dispatch& table) {
  table.clGetExtensionFunctionAddressForPlatform = FindExtension;
}

}  // namespace clgate::recorder
