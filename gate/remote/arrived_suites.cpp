#include "gate/remote/arrived_suites.hpp"

#include "gate/recording/record.hpp"
#include "gate/remote/fields.hpp"
#include "gate/suites/libraries.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "protocol/variables.hpp"

namespace clgate::remote {
namespace {

// With this machine's clgate-bench, interpreter and library path. Throws if it cannot start here.
Suite FoundHere(Suite suite) {
  if (!suite.workloads.empty()) {
    suite.program = Suite::Find(suite.workloads.front(), {}).program;
    return suite;
  }
  suite.program = Suite::Find(suite.program, {}).program;
  if (const auto list = suite.environment.find("LD_LIBRARY_PATH");
      list != suite.environment.end()) {
    if (!list->second.ends_with(':')) list->second += ':';
    list->second += EnvironmentValue("LD_LIBRARY_PATH");
    if (list->second.ends_with(':')) list->second.pop_back();
  }
  if (!IsScript(suite.program) &&
      NeedsOf(suite.program).processor != NeedsOf("/proc/self/exe").processor)
    throw UsageError(suite.program.string() + " is built for another processor");
  return suite;
}

}  // namespace

// A baseline's check lists a program before it gates it, and one recording serves both. What the
// check then sets is for the replays.
Suite ArrivedSuites::Prepared(Suite sent) {
  if (!sent.record) {
    Suite suite = FoundHere(sent);
    if (suite.workloads.empty()) return suite;
    // Listing it may be all that a gate does, and no log is kept of that.
    for (const std::filesystem::path& path : Listing::Of(suite).absent_inputs)
      home_->NoteAbsent(path);
    return suite;
  }
  const auto no_spacer = sent.environment.extract(worker::kNoSpacerVariable);
  const bool samples_briefly = std::exchange(sent.samples_briefly, true);
  const std::string key = wire::Encode(sent);
  if (!recorded_.contains(key)) recorded_.emplace(key, Recorded(FoundHere(sent)));
  Suite suite = recorded_.at(key);
  if (no_spacer) suite.environment[no_spacer.key()] = no_spacer.mapped();
  suite.samples_briefly = samples_briefly;
  return suite;
}

}  // namespace clgate::remote
