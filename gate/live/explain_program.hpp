#pragma once

#include "gate/model/plan.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

struct TraceRequest {
  BothSides<const Suite*> programs;
  bool is_clocked = false;  // they run for a fixed time, so their parts count for each unit of work
  std::filesystem::path folder;  // for base.json and new.json; empty for none
};

// Traces both programs if one of their times or figures is slower, or a folder is asked for. Gives
// the first such case its `why`, and the verdict its timelines.
Verdict ExplainedByTraces(const Verdict& verdict, const TraceRequest& request);

}  // namespace clgate
