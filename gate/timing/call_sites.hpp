#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace clgate {

// Where a program makes a call.
struct CallSite {
  std::string text;  // "pipeline.c:88", or without debug information a function or a library
  std::string key;   // the same without lines, which an edit moves
  int64_t line = 0;
};

// One function of a stack. A frame has several where some are inlined.
struct Caller {
  std::string binary, function = {}, file = {}, line = {};
};

// Takes a stack's callers, innermost first. The first of the user's own lines is often in a
// wrapper, so the next one outside the headers is named too.
CallSite SiteOf(const std::vector<Caller>& callers);

// For each stack of a trace. It asks addr2line, if that is installed.
std::map<std::string, CallSite> FindCallSites(const std::set<std::string>& stacks);

}  // namespace clgate
