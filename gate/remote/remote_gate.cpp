#include "gate/remote/remote_gate.hpp"

#include <algorithm>

#include "io/file.hpp"

namespace clgate::remote {

RemoteGate::RemoteGate(Session& session, const SentFiles& files, const OpenGate& request)
    : session_(&session), files_(&files), options_(request.options), plan_(session.Ask(request)) {}

bool RemoteGate::MeasureRound(std::vector<const Pairing*> cases, const Receiver& receive) {
  remote::MeasureRound request;
  for (const Pairing* pairing : cases)
    request.cases.push_back(static_cast<size_t>(pairing - plan_.cases.data()));
  const Round round = session_->Ask(request);
  for (const auto& [place, found] : round.cases) {
    if (place >= plan_.cases.size()) session_->FailAsGarbled();
    receive(plan_.cases[place], found);
  }
  if (round.failure) Throw(*round.failure);
  return round.is_within_budget;
}

RoundsSummary RemoteGate::EndRounds() {
  auto [summary, used] = session_->Ask(remote::EndRounds{options_.explains});
  summary.loaded = {files_->Here(used[0]), files_->Here(used[1])};
  return summary;
}

Verdict RemoteGate::Explain(const Judgement& judged) {
  const Explanation said = session_->Ask(ExplainVerdict{*judged.verdict, judged.record.evidence});
  if (said.causes.size() != judged.verdict->cases.size()) session_->FailAsGarbled();
  Store(said.kept, options_.keep);
  Store(said.traces, options_.trace);
  auto causes = said.causes.begin();
  return judged.verdict.With(
      {.notes = said.notes,
       .on_case = [&](const CaseVerdict&, Comments& comments) { comments.why = *causes++; },
       .timelines = said.timelines});
}

void RemoteGate::Store(const FileBytes& files, const std::filesystem::path& folder) {
  const auto is_plain = [](const std::filesystem::path& part) {
    return !part.empty() && !part.has_root_path() && !part.string().starts_with('.') &&
           part.string().find('\0') == std::string::npos;
  };
  for (const auto& [name, bytes] : files) {
    if (folder.empty() || name.empty() || !std::all_of(name.begin(), name.end(), is_plain))
      session_->FailAsGarbled();
    const std::filesystem::path file = folder / name;
    // A link of the user's may lead elsewhere.
    if (!IsInside(std::filesystem::weakly_canonical(file), std::filesystem::canonical(folder)))
      session_->FailAsGarbled();
    CreateFolder(file.parent_path());
    WriteFile(file, bytes);
  }
}

}  // namespace clgate::remote
