#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/json_text.hpp"

namespace clgate {

// What a compiler has made of a kernel. A driver tells only some of these.
namespace resources {
inline constexpr const char* kRegisters = "registers";
inline constexpr const char* kSpill = "spill_bytes";
inline constexpr const char* kPrivate = "private_bytes";
inline constexpr const char* kLocal = "local_bytes";
inline constexpr const char* kInstructions = "instructions";  // of PTX
inline constexpr const char* kCode = "code_bytes";
}  // namespace resources

// One kernel of a case. Where it is launched several times, the shape is that of the first launch.
struct KernelFacts {
  std::string name;
  uint64_t launches = 0;  // in one iteration
  std::string shape = {};
  std::map<std::string, uint64_t> resources = {};

  // These come only from an inspection.
  std::string options = {};
  std::string arguments = {};
  std::string program = {};  // the stem of its files in the inspection's folder
  std::map<std::string, uint64_t> instructions = {};  // of PTX, by kind

  bool operator==(const KernelFacts&) const = default;
};

Json ToJson(const std::vector<KernelFacts>& kernels);
// Throws for a value of the wrong type.
std::vector<KernelFacts> KernelsIn(const Json& json);

// The counter with a kernel's time in one iteration.
std::string CounterOfKernel(const std::string& kernel);
// Those of the figures, by kernel.
std::map<std::string, double> KernelTimesIn(const std::map<std::string, double>& figures);

}  // namespace clgate
