#pragma once

#include <map>
#include <set>
#include <string>

namespace clgate {

// Where a program makes a call.
struct CallSite {
  std::string text;  // "pipeline.c:88", or without debug information a function or a library
  std::string key;   // the same without lines, which an edit moves
  int64_t line = 0;
};

// For each stack of a trace. It asks addr2line, if that is installed.
std::map<std::string, CallSite> FindCallSites(const std::set<std::string>& stacks);

}  // namespace clgate
