#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/json_text.hpp"
#include "io/private_text.hpp"

namespace clgate {

// Where and how results were measured. Another program's file leaves most of it empty.
struct Setup {
  std::string device;
  std::string device_type;
  std::string board, model_id;  // of the device, where its name does not settle them
  std::vector<std::string> other_devices;
  std::string cpu_model;
  std::string platform;
  std::string driver;
  std::string driver_hash;
  std::string driver_library;
  std::map<std::string, std::string> libraries;  // the hashes of those that a baseline loaded
  std::string clock;
  std::string clock_fault;  // why the clock is the host's
  std::string cache;
  std::string seed;
  bool has_spacer = false;
  std::map<std::string, std::string> environment;         // the digests of the driver's settings
  std::map<std::string, PrivateText> environment_values;  // as far as the results have them
  std::string executable;
  std::string benchmark_version;
  std::vector<std::string> arguments;
  std::vector<std::string> workloads;  // that the arguments leave out
  std::string date;
  std::string commit;
  bool is_dirty = false;

  // Of a recorded program: the share of its time that its cases cover, and what they do not.
  std::optional<double> coverage;
  std::vector<std::string> uncovered;
  std::string result_hash;  // of all that it has downloaded

  static Setup FromContext(const Json& context);

  // The devices' names, without the parts that a driver update changes.
  std::string StableDevices() const;

  // The same from the names alone, which is all that older results tell.
  std::string FormerDevices() const;

  // A file name for this device and host.
  std::string MachineKey() const;
  // The same as the first release made it, from the names alone.
  std::string FormerMachineKey() const;

  std::string DriverText() const;
  // The device and the driver, or "".
  std::string Description() const;
  void DropLocalPaths();

  bool is_of_clgate_suite() const { return !clock.empty(); }
  bool is_cpu() const { return device_type == "cpu"; }
  bool is_pocl() const { return platform == "Portable Computing Language"; }
  bool is_gpu() const { return device_type == "gpu"; }
};

// `device` without the parts that a driver update changes.
std::string StableName(const std::string& device);

// The ASCII letters and digits of `text`, for a file's name.
std::string Slug(const std::string& text);

// An unknown text, device or driver differs from none.
bool Differ(const std::string& base, const std::string& next);
bool DevicesDiffer(const Setup& base, const Setup& next);
bool DriversDiffer(const Setup& base, const Setup& next);

// The names of the libraries that both loaded, and that differ.
std::vector<std::string> ChangedLibraries(const Setup& base, const Setup& next);

// Why figures from the two cannot be compared or mixed, or "" when they can.
std::string MethodDifference(const Setup& base, const Setup& next);

// The same for two processes of one side, which must share their device too.
std::string SetupChange(const Setup& first, const Setup& next);

// Throws for such a change. When a GPU dies, later processes find the CPU in its place.
void RequireSameSetup(const Setup& first, const Setup& next);

// The values behind the note on the driver's settings. Empty where those are the same.
PrivateText ChangeOfSettings(const Setup& base, const Setup& next);

// One line for each difference that a reader of the verdict should know of.
std::vector<std::string> SetupNotes(const Setup& base, const Setup& next);

}  // namespace clgate
