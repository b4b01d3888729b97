#pragma once

#include <CL/cl_icd.h>

#include <string>

// Every OpenCL object starts with a pointer to its driver's table of functions, and loaders call
// through that. The recorder puts its hooks into the table itself, so it needs nothing of the
// loader, and the program finds the same platforms and devices as ever.
namespace clgate::recorder {

// `find_extension` is a library's clGetExtensionFunctionAddress. It does nothing for a library that
// is no driver.
void HookDriver(void* find_extension);

// The functions of the object's driver, without the hooks.
const cl_icd_dispatch& DriverOf(const void* object);
// The same with them.
const cl_icd_dispatch& HookedDriverOf(const void* object);
// From now on DriverOf gives this thread that table for the objects of the `hooked` driver. Null
// ends that.
void StandInForDriver(const cl_icd_dispatch* hooked, const cl_icd_dispatch* table);

// Whether any number is the address of an object that has the same driver as `known`.
bool IsObjectOfDriver(const void* number, const void* known);

// Each fills in its part of a table. An entry that the driver lacks is null, and stays so.
void HookExtensions(cl_icd_dispatch& table);
void HookUsm();
void HookQueues(cl_icd_dispatch& table);
void HookWaits(cl_icd_dispatch& table);
void HookMemory(cl_icd_dispatch& table);
void HookTransfers(cl_icd_dispatch& table);
void HookCopies(cl_icd_dispatch& table);
void HookPrograms(cl_icd_dispatch& table);
void HookLaunches(cl_icd_dispatch& table);
void HookForLateTransfers(cl_icd_dispatch& table);
void HookForStamps(cl_icd_dispatch& table);
void HookForTrace(cl_icd_dispatch& table);

// An answer of one of the clGet...Info functions. Zero or empty where the driver gives none.
template <typename Value, auto kQuery, typename Object>
Value Info(Object object, cl_uint name) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
  (DriverOf(object).*kQuery)(object, name, sizeof(Value), &value, nullptr);
  return value;
}

template <auto kQuery, typename Object>
std::string TextInfo(Object object, cl_uint name) {
  size_t length = 0;
  (DriverOf(object).*kQuery)(object, name, 0, nullptr, &length);
  std::string text(length + 1, '\0');
  (DriverOf(object).*kQuery)(object, name, length, text.data(), nullptr);
  return text.erase(text.find('\0'));
}

}  // namespace clgate::recorder
