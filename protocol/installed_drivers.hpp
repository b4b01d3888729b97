#pragma once

#include <functional>
#include <set>
#include <string>

namespace clgate {

// The drivers that an OpenCL loader would try, by their libraries' names up to ".so", such as
// "libnvidia-opencl". `variable` gives the value of an environment variable, or "".
std::set<std::string> InstalledDrivers(const std::function<std::string(const char*)>& variable);

// Whether the driver is installed only where there is a GPU for it. Mesa's are not: distributions
// install those everywhere.
bool IsDriverOfGpu(const std::string& driver);

}  // namespace clgate
