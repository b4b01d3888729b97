#include "protocol/installed_drivers.hpp"

#include <filesystem>
#include <fstream>

#include "io/pattern.hpp"
#include "io/text.hpp"

namespace clgate {

std::set<std::string> InstalledDrivers(const std::function<std::string(const char*)>& variable) {
  namespace fs = std::filesystem;
  std::set<std::string> drivers;
  const auto add_library = [&](std::string_view library) {
    const std::string name = fs::path(Trim(library)).filename();
    if (!name.empty()) drivers.insert(name.substr(0, name.find(".so")));
  };
  const auto add_file = [&](const fs::path& file) {
    std::string library;
    std::getline(std::ifstream(file), library);
    add_library(library);
  };
  const std::string named = variable("OCL_ICD_FILENAMES");
  for (const std::string_view library : Split(named, ':')) add_library(library);

  const std::string other_folder = variable("OPENCL_VENDOR_PATH");
  const fs::path folder = other_folder.empty() ? "/etc/OpenCL/vendors" : other_folder;
  // It may name a folder, one .icd file, or a library.
  const fs::path vendors = variable("OCL_ICD_VENDORS");
  std::error_code ignored;
  if (vendors.empty() || fs::is_directory(vendors, ignored)) {
    for (const fs::directory_entry& file :
         fs::directory_iterator(vendors.empty() ? folder : vendors, ignored)) {
      if (file.path().extension() == ".icd") add_file(file);
    }
  } else if (vendors.extension() == ".icd") {
    add_file(fs::exists(folder / vendors, ignored) ? folder / vendors : vendors);
  } else {
    add_library(vendors.string());
  }
  return drivers;
}

bool IsDriverOfGpu(const std::string& driver) {
  static const Pattern kNames("nvidia|amdocl|igdrcl|mali|adreno|pvrocl|vivante");
  return kNames.IsFoundIn(Lowercase(driver));
}

}  // namespace clgate
