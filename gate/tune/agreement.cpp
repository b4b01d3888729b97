#include "gate/tune/agreement.hpp"

#include <algorithm>
#include <map>

#include "io/file.hpp"

namespace clgate {
namespace {

// Configurations whose outputs are the same to the last bit.
using Party = std::vector<Entrant*>;

// For each party, how its output differs from the model's by more than the tolerance, or "".
std::vector<std::string> DifferencesFrom(const Party& model, const std::vector<Party>& parties,
                                         Worker& worker) {
  const TemporaryFolder exported;
  worker.Begin(/*has_case=*/true);
  worker.Ask(worker::Prepare{model.front()->run_name});
  worker.Ask(worker::Export{exported.path(), worker.prepared().wanted_from_base});
  if (!worker.is_running())
    throw std::runtime_error(model.front()->name + ": " + worker.observation()->message);

  std::vector<std::string> differences;
  for (const Party& party : parties) {
    std::string& difference = differences.emplace_back();
    if (&party == &model) continue;
    worker.Begin(/*has_case=*/true);
    worker.Ask(worker::Prepare{party.front()->run_name});
    worker.Ask(worker::Expect{exported.path()});
    Observation found = *worker.observation();
    found.problem.is_against_base = false;  // the model is no base to the user
    difference = worker.is_running() ? found.check_change : Worded(found.problem);
  }
  return differences;
}

void Exclude(const Party& party, Placing placing, const std::string& reason) {
  for (Entrant* entrant : party) {
    entrant->placing = placing;
    entrant->reason = reason;
  }
}

}  // namespace

void RequireAgreement(Worker& worker, std::vector<Entrant>& entrants) {
  std::map<std::string, Party> by_output;
  size_t voters = 0;
  for (Entrant& entrant : entrants) {
    if (!entrant.is_racing() || entrant.facts.output_hash.empty()) continue;
    by_output[entrant.facts.output_hash].push_back(&entrant);
    ++voters;
  }
  std::vector<Party> parties;
  parties.reserve(by_output.size());
  for (const auto& [hash, party] : by_output) parties.push_back(party);
  std::ranges::stable_sort(parties, std::greater(), &Party::size);
  if (parties.size() == 1) {
    if (voters == 1 && parties[0][0]->facts.needs_base)
      Exclude(parties[0], Placing::kUnchecked,
              "it has no check of its own, and no other output to agree with");
    return;
  }

  // A majority has a member among any half of the voters.
  size_t outvoted = 0;
  for (size_t model = 0; 2 * outvoted < voters; outvoted += parties[model++].size()) {
    const std::vector<std::string> differences = DifferencesFrom(parties[model], parties, worker);
    size_t votes = 0;
    for (size_t i = 0; i < parties.size(); ++i)
      votes += differences[i].empty() ? parties[i].size() : 0;
    if (2 * votes <= voters) continue;
    for (size_t i = 0; i < parties.size(); ++i) {
      if (differences[i].empty()) continue;
      Exclude(parties[i], Placing::kBroken,
              "its output is not that of most others, such as " + parties[model].front()->name +
                  ": " + differences[i]);
    }
    return;
  }
  for (const Party& party : parties) {
    Exclude(party, Placing::kUnchecked, "the outputs of its size differ, and none has a majority");
  }
}

}  // namespace clgate
