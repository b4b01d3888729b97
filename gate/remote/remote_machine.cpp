#include "gate/remote/remote_machine.hpp"

#include "gate/git/repository.hpp"
#include "gate/live/local_gate.hpp"
#include "gate/remote/remote_gate.hpp"
#include "gate/remote/sent_files.hpp"
#include "gate/suites/other_machine.hpp"

namespace clgate {
namespace remote {
namespace {

class RemoteMachine : public OtherMachine {
 public:
  explicit RemoteMachine(Route route) : route_(std::move(route)) {}

  Listing List(const Suite& suite) override {
    const Listed listed = Run({suite}, [&](const std::vector<Suite>& there) {
      return session_->Ask(ListSuite{there[0]});
    });
    Listing listing;
    listing.protocol = listed.protocol;
    listing.is_worker = listed.is_worker;
    listing.document = std::make_shared<Json>(ParseJson(listed.document, route_.name));
    listing.cases = Results::FromJson(*listing.document, route_.name);
    listing.workloads = files_.Here(listed.workloads);
    listing.inputs = files_.Here(listed.inputs);
    return listing;
  }

  LoggedMeasurement Measure(const Suite& suite, std::optional<int> processes,
                            const Filter& filter) {
    const std::optional<Commit> commit = FindCommit("HEAD");
    const bool is_dirty = commit && HasUncommittedEdits();
    const auto [text, used] = Run({suite}, [&](const std::vector<Suite>& there) {
      return session_->Ask(MeasureSuite{there[0], processes, filter});
    });
    Json document = ParseJson(text, route_.name);
    Results::FromJson(document, route_.name);  // it throws for what is no result file
    if (commit && !document["context"].contains("commit"))
      document["context"].update({{"commit", commit->id}, {"dirty", is_dirty}});
    return {std::move(document), files_.Here(used)};
  }

  Tuning Race(const Suite& suite, const RaceOptions& options) {
    return Run({suite}, [&](const std::vector<Suite>& there) {
      return session_->Ask(RaceSuite{there[0], options});
    });
  }

  GateOutcome Gate(const Suite& base, const Suite& next, const Policy& policy,
                   const GateOptions& options) {
    return Run({base, next}, [&](const std::vector<Suite>& there) {
      RemoteGate gate(*session_, files_, {{there[0], there[1]}, policy, options});
      return JudgeGate(gate, options);
    });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work, std::vector<Suite>> Run(const std::vector<Suite>& suites, Work work) {
    if (!session_) session_.emplace(route_);
    const std::vector<Suite> there = files_.Send(suites, *session_);
    for (;; session_->SendInput()) {
      try {
        return work(there);
      } catch (const InputWanted&) {
        continue;
      }
    }
  }

  Route route_;
  std::optional<Session> session_;
  SentFiles files_;
};

RemoteMachine& MachineOf(const Suite& suite) {
  return dynamic_cast<RemoteMachine&>(*suite.machine);
}

}  // namespace
}  // namespace remote

std::shared_ptr<OtherMachine> MachineAt(const remote::Route& route) {
  return std::make_shared<remote::RemoteMachine>(route);
}

GateOutcome GateLive(const Suite& base, const Suite& next, const Policy& policy,
                     const GateOptions& options) {
  if (next.machine) return remote::MachineOf(next).Gate(base, next, policy, options);
  return JudgeGate(*OpenLocalGate(base, next, policy, options), options);
}

LoggedMeasurement MeasureOnItsMachine(const Suite& suite, std::optional<int> processes,
                                      const Filter& filter,
                                      const std::filesystem::path& destination) {
  return suite.machine ? remote::MachineOf(suite).Measure(suite, processes, filter)
                       : MeasureAndLog(suite, processes, filter, destination);
}

Json ResultsOnItsMachine(const Suite& suite, std::optional<int> processes,
                         const std::filesystem::path& destination) {
  return suite.machine ? MeasureOnItsMachine(suite, processes).document
                       : Measure(suite, processes, {}, destination);
}

Tuning RaceOnItsMachine(const Suite& suite, const RaceOptions& options) {
  return suite.machine ? remote::MachineOf(suite).Race(suite, options) : Race(suite, options);
}

}  // namespace clgate
