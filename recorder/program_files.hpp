#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/records.hpp"

namespace clgate::recorder {

// All that a program was built from, as it was at that moment.
struct ProgramFiles {
  ProgramRecord record = {};
  std::map<std::string, std::string> contents = {};  // by their names in its folder

  // `headers` are those that the program has handed to the compiler, by name. Others are read from
  // the disk, as the driver would.
  static ProgramFiles FromSource(const std::string& source, const char* options,
                                 const std::map<std::string, std::string>& headers = {});
  static ProgramFiles FromLink(const std::vector<const ProgramFiles*>& units, const char* options);
  static ProgramFiles FromSpirv(std::string module);
  static ProgramFiles FromBinary(std::string binary, const std::string& options);

  // For one that a workload file cannot describe. Its binary is asked of the driver, and `origin`
  // only tells it from other programs.
  static ProgramFiles Opaque(std::string_view origin);

  // For one that is no source.
  ProgramFiles WithOptions(const char* options) const;

  bool is_opaque() const { return contents.empty(); }
};

}  // namespace clgate::recorder
