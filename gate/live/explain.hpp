#pragma once

#include "gate/judge/live_judge.hpp"
#include "gate/recording/record.hpp"
#include "gate/suites/worker.hpp"

namespace clgate {

// Gives each slower case its `why`, and notes a case that passes but has begun to spill. Unless
// `keep` is empty, the files of the inspected cases stay there.
Verdict Explained(const Judgement& judged, const GatePlan& plan, const BothSides<Side>& sides,
                  const BothSides<const Replayed*>& programs, const std::filesystem::path& keep);

}  // namespace clgate
