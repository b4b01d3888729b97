#pragma once

#include "gate/remote/sent_files.hpp"
#include "gate/remote/session.hpp"

namespace clgate::remote {

// A gate that an agent plans and measures. Each round takes one request.
class RemoteGate : public MeasuredGate {
 public:
  RemoteGate(Session& session, const SentFiles& files, const OpenGate& request);

  const GatePlan& plan() const override { return plan_; }
  bool MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) override;
  RoundsSummary EndRounds() override;
  Verdict Explain(const Judgement& judged) override;

 private:
  void Store(const FileBytes& files, const std::filesystem::path& folder);

  Session* session_;
  const SentFiles* files_;
  GateOptions options_;
  GatePlan plan_;
};

}  // namespace clgate::remote
