#pragma once

namespace clgate::recorder {

// A program asks its driver for an extension's functions by name, so they go past the table.

// From now on, a program that asks for `name` gets `hook`, if its driver has that function.
void HookExtension(const char* name, void* hook);

// The driver's own function of a name that has been hooked. `object` is any of that driver's.
void* ExtensionOf(const void* object, const char* name);

template <typename Function>
void HookExtension(const char* name, Function* hook) {
  HookExtension(name, reinterpret_cast<void*>(hook));
}

// Calls the driver's function that `hook` stands in for.
template <typename Function, typename... Argument>
auto CallExtension(Function* /*hook*/, const void* object, const char* name,
                   Argument... arguments) {
  return reinterpret_cast<Function*>(ExtensionOf(object, name))(arguments...);
}

}  // namespace clgate::recorder
