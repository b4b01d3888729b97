#pragma once

#include "gate/measure/suite_rounds.hpp"
#include "gate/model/plan.hpp"

namespace clgate {

// Answers for an identical case with one run of the new side, or with none, as the plan says. It
// leaves the other cases to `source`, whose budget those runs do not use up.
class IdenticalRounds : public RoundSource {
 public:
  IdenticalRounds(SuiteRounds& source, const GatePlan& plan, Side next)
      : source_(&source), plan_(&plan), next_(std::move(next)) {}

  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;

 private:
  void RunOnce(const std::vector<const Pairing*>& cases);

  SuiteRounds* source_;
  const GatePlan* plan_;
  Side next_;
  std::map<std::string, CaseRound> runs_;
};

}  // namespace clgate
