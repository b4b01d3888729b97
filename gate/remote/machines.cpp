#include "gate/remote/machines.hpp"

#include <fmt/format.h>

#include <iostream>
#include <list>

#include "gate/judge/machine_verdicts.hpp"
#include "gate/remote/messages.hpp"
#include "gate/suites/forked_process.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace clgate {
namespace {

// What the process of one machine leaves: a verdict with its loaded files, or why there is none.
using PartOutcome = std::tuple<Findings, BothSides<LoadedFiles>, std::optional<remote::Failure>>;

// Each in a process of its own, since clgate has one thread.
std::vector<PartOutcome> RunSideBySide(size_t count,
                                       const std::function<GateOutcome(size_t)>& gate) {
  ShareInputWithForks();
  std::vector<Descriptor> files(count);
  std::list<ForkedProcess> processes;
  for (size_t index = 0; index < count; ++index) {
    files[index] = Descriptor::OfUnnamedFile();
    processes.emplace_back([&] {
      PartOutcome part;
      try {
        const GateOutcome outcome = gate(index);
        part = {*outcome.verdict, outcome.loaded, std::nullopt};
      } catch (const std::exception& error) {
        std::get<2>(part) = remote::FailureOf(error);
      }
      std::cout.flush();
      remote::WriteAll(files[index].number(), wire::Encode(part));
    });
  }
  std::vector<PartOutcome> parts;
  for (ForkedProcess& process : processes) {
    const Ending ending = process.Wait();
    parts.push_back(
        ending.succeeded()
            ? wire::Decode<PartOutcome>(ReadFile(files[parts.size()].path()))
            : PartOutcome{{}, {}, remote::Failure{false, "its process here " + ending.Text(), {}}});
  }
  return parts;
}

remote::Failure Naming(const remote::Route& route, const remote::Failure& failure) {
  return failure.machine == route.name ? failure : failure.On(route.name);
}

void Show(const remote::Failure& failure) {
  std::cerr << "clgate: " << failure.message << failure.detail.ForTerminal() << '\n';
}

void AddLoaded(LoadedFiles& all, LoadedFiles more) {
  all.is_known |= more.is_known;
  all.libraries.merge(more.libraries);
  all.data.merge(more.data);
  all.programs.merge(more.programs);
  all.far_files.merge(more.far_files);
}

}  // namespace

Suite Machines::Bind(Suite suite, size_t index) const {
  if (routes.empty()) return suite;
  if (!suite.machine) suite.sent = sent;
  suite.machine = MachineAt(routes.at(index));
  suite.listings = std::make_shared<Suite::Listings>();
  return suite;
}

std::filesystem::path Machines::FolderFor(size_t index, const std::filesystem::path& folder) const {
  return routes.size() > 1 ? folder / Slug(routes[index].name) : folder;
}

void Machines::InTurn(const std::function<void(size_t)>& work) const {
  if (routes.size() <= 1) return work(0);
  std::optional<remote::Failure> first;
  for (size_t index = 0; index < routes.size(); ++index) {
    try {
      work(index);
    } catch (const std::exception& error) {
      const remote::Failure failure = Naming(routes[index], remote::FailureOf(error));
      if (first) Show(failure);
      first = first.value_or(failure);
    }
  }
  if (first) remote::Throw(*first);
}

GateOutcome Machines::JudgeOnEach(
    const GateOptions& options,
    const std::function<GateOutcome(size_t, const GateOptions&)>& gate) const {
  if (routes.size() <= 1) return gate(0, options);
  const auto options_of = [&](size_t index) {
    GateOptions own = options;
    if (share_cases) {
      own.shard = {index + 1, routes.size()};
    } else {
      own.parts *= routes.size();
    }
    for (std::filesystem::path* folder : {&own.keep, &own.trace}) {
      if (!folder->empty()) CreateFolder(*folder = FolderFor(index, *folder));
    }
    return own;
  };
  BothSides<LoadedFiles> all_loaded;
  std::vector<MachineVerdict> verdicts;
  for (auto& [findings, loaded, failure] :
       RunSideBySide(routes.size(), [&](size_t index) { return gate(index, options_of(index)); })) {
    const std::string& name = routes[verdicts.size()].name;
    if (failure) {
      failure = Naming(routes[verdicts.size()], *failure);
      if (failure->is_of_usage) remote::Throw(*failure);
      Show(*failure);
      findings.faults = {"A part of the gate has failed: " + ValidUtf8(failure->message)};
    }
    for (const size_t side : {0U, 1U}) AddLoaded(all_loaded.at(side), loaded.at(side));
    verdicts.push_back({name, Verdict(std::move(findings))});
  }
  return {.verdict = share_cases ? MergeSpread(verdicts) : MergeMachines(verdicts),
          .loaded = all_loaded};
}

GateOutcome Machines::Gate(const Suite& base, const Suite& next, const Policy& policy,
                           const GateOptions& options) const {
  return JudgeOnEach(options, [&](size_t index, const GateOptions& own) {
    return GateLive(base, Bind(next, index), policy, own);
  });
}

}  // namespace clgate
