#include "gate/results/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "io/arguments.hpp"
#include "io/pattern.hpp"
#include "io/text.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

constexpr size_t kLongestKey = 120;

// Other programs put values of any type under the same keys.
std::string TextOf(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_number_float()) return fmt::format("{}", value.get<double>());  // 1.0 is 1
  return value.is_number() ? value.dump() : "";
}

// These say where a cache, device or driver is, and often differ from one CI job to the next. What
// they lead to is compared by its name and hash.
bool IsLocation(const std::string& variable) {
  static const Pattern kLocations(
      "POCL_CACHE_DIR|CUDA_CACHE_PATH|.*_VISIBLE_DEVICES|OCL_ICD_(VENDORS|FILENAMES)|OPENCL_VENDOR_"
      "PATH");
  return kLocations.MatchesWhole(variable);
}

// The names of the settings in which `setup` differs from `other`, and that it has.
std::vector<std::string> OwnSettings(const Setup& setup, const Setup& other) {
  std::vector<std::string> names;
  for (const auto& [name, digest] : setup.environment) {
    const auto shared = other.environment.find(name);
    if (shared == other.environment.end() || shared->second != digest) names.push_back(name);
  }
  return names;
}

std::string SettingsText(const Setup& setup, const Setup& other) {
  std::vector<std::string> settings = OwnSettings(setup, other);
  for (std::string& name : settings) name += '=' + setup.environment_values.at(name).ForTerminal();
  return settings.empty() ? "the defaults" : ShellLine(settings);
}

std::string WithoutDriverParts(const std::string& device) {
  // PoCL's "pthread-" became "cpu-", and the LLVM target after it depends on how PoCL was built.
  static const Pattern kPoclPrefix("^(pthread|cpu|basic)-([a-z0-9_]+-)*");
  static const Pattern kMesaVersions(R"( *\([^()]*(LLVM|DRM) [0-9][^()]*\))");
  return kMesaVersions.RemovedFrom(kPoclPrefix.RemovedFrom(device));
}

// The main device's name as given, and then those of the others by `name_of`, in a fixed order.
std::string DeviceList(std::string main, const Setup& setup,
                       std::string (*name_of)(const std::string&)) {
  std::vector<std::string> others(setup.other_devices.size());
  std::ranges::transform(setup.other_devices, others.begin(), name_of);
  std::ranges::sort(others);
  for (const std::string& other : others) main += " + " + other;
  return main;
}

std::string KeyOfMachine(const std::string& device_list, const std::string& cpu_model) {
  const std::string devices = Slug(device_list);
  const std::string host = Slug(cpu_model);
  std::string key = devices.empty() ? host : devices;
  if (!host.empty() && key != host) key += "--" + host;
  return key.size() <= kLongestKey ? key : key.substr(0, kLongestKey) + "-" + HashText(key);
}

}  // namespace

std::string StableName(const std::string& device) {
  static const Pattern kVulkanVersion(R"(^zink Vulkan [0-9.]+)");
  return kVulkanVersion.ReplacedIn(WithoutDriverParts(device), "zink ");
}

std::string Slug(const std::string& text) {
  static const Pattern kTrademarks(R"(\((r|tm)\))");
  std::string slug;
  for (const char letter : kTrademarks.RemovedFrom(Lowercase(text))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      slug += letter;
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

Setup Setup::FromContext(const Json& context) {
  Setup setup;
  for (const auto& [key, field] : {std::pair{"device", &Setup::device},
                                   {"device_type", &Setup::device_type},
                                   {"board", &Setup::board},
                                   {"model_id", &Setup::model_id},
                                   {"cpu_model", &Setup::cpu_model},
                                   {"platform", &Setup::platform},
                                   {"driver", &Setup::driver},
                                   {"driver_hash", &Setup::driver_hash},
                                   {"driver_library", &Setup::driver_library},
                                   {"clock", &Setup::clock},
                                   {"clock_fault", &Setup::clock_fault},
                                   {"cache", &Setup::cache},
                                   {"seed", &Setup::seed},
                                   {"executable", &Setup::executable},
                                   {"library_version", &Setup::benchmark_version},
                                   {"date", &Setup::date},
                                   {"commit", &Setup::commit},
                                   {"result_hash", &Setup::result_hash}}) {
    if (context.contains(key)) setup.*field = TextOf(context[key]);
  }
  // --benchmark_context gives only text.
  setup.is_dirty =
      context.contains("dirty") && (context["dirty"] == true || context["dirty"] == "true");
  if (context.contains("clgate_schema")) {
    setup.has_spacer = context.value("spacer", false);
    setup.other_devices = context.value("other_devices", setup.other_devices);
    setup.libraries = context.value("libraries", setup.libraries);
    setup.arguments = context.value("arguments", setup.arguments);
    setup.workloads = context.value("workloads", setup.workloads);
    if (context.contains("coverage")) setup.coverage = context["coverage"].get<double>();
    setup.uncovered = context.value("uncovered", setup.uncovered);
    for (const auto& [name, value] :
         context.value("environment", std::map<std::string, std::string>())) {
      if (IsLocation(name)) continue;
      setup.environment[name] = DigestOf(value);
      setup.environment_values[name] = PrivateText(value);
    }
  }
  return setup;
}

std::string Setup::StableDevices() const {
  // Intel's driver spells it so until a release knows the product.
  std::string main =
      model_id.empty() ? StableName(device) : fmt::format("Intel(R) Graphics [{}]", model_id);
  if (!board.empty()) main += ", " + board;
  return DeviceList(main, *this, StableName);
}

std::string Setup::FormerDevices() const {
  return DeviceList(StableName(device), *this, StableName);
}

std::string Setup::MachineKey() const { return KeyOfMachine(StableDevices(), cpu_model); }

std::string Setup::FormerMachineKey() const {
  return KeyOfMachine(DeviceList(WithoutDriverParts(device), *this, WithoutDriverParts), cpu_model);
}

std::string Setup::Description() const {
  return device.empty() || DriverText().empty() ? device : device + ", " + DriverText();
}

void Setup::DropLocalPaths() {
  executable = driver_library = "";
  arguments = workloads = {};
}

std::string Setup::DriverText() const { return std::string(Trim(platform + " " + driver)); }

bool Differ(const std::string& base, const std::string& next) {
  return !base.empty() && !next.empty() && base != next;
}

bool DevicesDiffer(const Setup& base, const Setup& next) {
  if (!Differ(base.StableDevices(), next.StableDevices())) return false;
  // Older results tell only the name.
  const auto tells_model = [](const Setup& side) {
    return !side.board.empty() || !side.model_id.empty();
  };
  return tells_model(base) == tells_model(next) || base.FormerDevices() != next.FormerDevices();
}

bool DriversDiffer(const Setup& base, const Setup& next) {
  return Differ(base.DriverText(), next.DriverText()) || Differ(base.driver_hash, next.driver_hash);
}

std::vector<std::string> ChangedLibraries(const Setup& base, const Setup& next) {
  std::vector<std::string> names;
  for (const auto& [name, hash] : base.libraries) {
    if (next.libraries.contains(name) && next.libraries.at(name) != hash) names.push_back(name);
  }
  return names;
}

std::string MethodDifference(const Setup& base, const Setup& next) {
  for (const auto& [what, field] :
       {std::pair{"clock", &Setup::clock}, {"cache", &Setup::cache}, {"seed", &Setup::seed}}) {
    if (Differ(base.*field, next.*field)) {
      return fmt::format("the {} was {} and is now {}", what, base.*field, next.*field);
    }
  }
  return "";
}

std::string SetupChange(const Setup& first, const Setup& next) {
  if (!DevicesDiffer(first, next)) return MethodDifference(first, next);
  return fmt::format("the device was {} and is now {}", first.device, next.device);
}

void RequireSameSetup(const Setup& first, const Setup& next) {
  const std::string change = SetupChange(first, next);
  if (!change.empty()) throw std::runtime_error("between two processes, " + change);
}

PrivateText ChangeOfSettings(const Setup& base, const Setup& next) {
  if (base.environment == next.environment) return {};
  return PrivateText(fmt::format("The driver's settings changed from {} to {}.",
                                 SettingsText(base, next), SettingsText(next, base)));
}

std::vector<std::string> SetupNotes(const Setup& base, const Setup& next) {
  std::vector<std::string> notes;
  const auto note = [&](std::string_view what, const std::string& was, const std::string& is) {
    notes.push_back(fmt::format("The {} changed from {} to {}.", what, was, is));
  };
  if (DevicesDiffer(base, next)) note("device", base.StableDevices(), next.StableDevices());
  if (Differ(base.cpu_model, next.cpu_model)) note("host's CPU", base.cpu_model, next.cpu_model);
  if (Differ(base.DriverText(), next.DriverText())) {
    note("driver", base.DriverText(), next.DriverText());
  } else if (DriversDiffer(base, next)) {
    note("driver's library, under one version,", base.driver_hash, next.driver_hash);
  } else if (const auto libraries = ChangedLibraries(base, next); !libraries.empty()) {
    notes.push_back(
        fmt::format("Libraries that the suite loads have changed: {}.", FirstFew(libraries)));
  }
  if (base.environment != next.environment) {
    std::set<std::string> names;
    for (const auto& own : {OwnSettings(base, next), OwnSettings(next, base)})
      names.insert(own.begin(), own.end());
    notes.push_back(fmt::format("The driver's settings changed: {}.", fmt::join(names, ", ")));
  }
  if (base.has_spacer != next.has_spacer && !DevicesDiffer(base, next)) {
    notes.push_back(fmt::format(
        "Only the {} has a spacer, which adds a little to a short kernel that works in place. "
        "{}=1 leaves it out.",
        base.has_spacer ? "base" : "new side", worker::kNoSpacerVariable));
  }
  return notes;
}

}  // namespace clgate
