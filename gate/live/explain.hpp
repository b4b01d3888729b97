#pragma once

#include "gate/live/suite_rounds.hpp"
#include "gate/verdict/verdict.hpp"
#include "gate/verdict/why.hpp"

namespace clgate {

// Gives each slower case its `why`, and notes a case that passes but has begun to spill. `evidence`
// has what the rounds have shown, by case. Unless `keep` is empty, the files of the inspected cases
// stay there.
void Explain(const BothSides<Side>& sides, bool are_workers, const std::vector<Pairing>& pairings,
             std::map<std::string, CaseEvidence> evidence, const std::filesystem::path& keep,
             Verdict& verdict);

}  // namespace clgate
