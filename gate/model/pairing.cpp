#include "gate/model/pairing.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "gate/model/work.hpp"
#include "protocol/case_name.hpp"

namespace clgate {
namespace {

// Past this many, looking at every pair takes too long, and no one renames so many one by one.
constexpr size_t kMostCandidatePairs = 1'000'000;

// How unlike two names are. A renamed axis is nearer than another value, and that than an axis
// more.
size_t Distance(const std::string& before, const std::string& after) {
  std::vector<Setting> gone = SettingsOf(before);
  std::vector<Setting> come = SettingsOf(after);
  const auto cancel = [&](auto are_alike) {
    return std::erase_if(gone, [&](const Setting& old_setting) {
      const auto found = std::ranges::find_if(
          come, [&](const Setting& setting) { return are_alike(old_setting, setting); });
      if (found == come.end()) return false;
      come.erase(found);
      return true;
    });
  };
  cancel(std::equal_to<>());
  const size_t retuned =
      cancel([](const Setting& a, const Setting& b) { return a.axis == b.axis; });
  const size_t renamed =
      cancel([](const Setting& a, const Setting& b) { return a.value == b.value; });
  return renamed + 2 * retuned + 3 * (gone.size() + come.size());
}

// Two results that go together. Either may be null.
struct Paired {
  std::string name;
  const CaseResult* base = nullptr;
  const CaseResult* next = nullptr;
  const CaseResult* likely_successor = nullptr;  // of a case that the new side lacks
};

std::optional<ListedCase> Listed(const CaseResult* result) {
  if (result == nullptr) return std::nullopt;
  return ListedCase{result->name, result->run_name, result->ordinal};
}

// Finds the new names of the cases that pairing by name has left over.
class Leftovers {
 public:
  Leftovers(std::vector<Paired>& matches, const Results& next) {
    std::set<const CaseResult*> paired;
    for (Paired& match : matches) {
      paired.insert(match.next);
      if (match.next == nullptr && match.base->outcome != Outcome::kSkipped)
        gone_.push_back(&match);
    }
    for (const CaseResult& result : next.cases()) {
      if (!paired.contains(&result)) added_.push_back(&result);
    }
  }

  const std::vector<const CaseResult*>& added() const { return added_; }

  void PairAsConfigured(const Policy& policy) {
    for (const auto& [now, was] : policy.case_renames) {
      for (Paired* match : std::vector(gone_)) {
        if (!was.MatchesWhole(match->base->name)) continue;
        const auto found =
            std::ranges::find_if(added_, [&, &wanted = now](const CaseResult* result) {
              return wanted.MatchesWhole(result->name);
            });
        if (found != added_.end()) Pair(*match, **found);
      }
    }
  }

  // Two cases of one family with the same work are paired when each is the other's one nearest.
  void PairByWork() {
    const std::vector<Candidate> candidates = Candidates();
    std::map<const void*, std::pair<size_t, size_t>> nearest;  // its distance, and how many have it
    for (const Candidate& candidate : candidates) {
      if (candidate.has_other_work || candidate.has_other_family) break;
      for (const void* end : candidate.Ends()) {
        auto& [distance, count] = nearest.try_emplace(end, candidate.distance, 0).first->second;
        count += distance == candidate.distance ? 1 : 0;
      }
    }
    for (const Candidate& candidate : candidates) {
      if (candidate.has_other_work || candidate.has_other_family) break;
      const auto is_only_nearest = [&](const void* end) {
        return nearest[end] == std::pair{candidate.distance, size_t{1}};
      };
      if (std::ranges::all_of(candidate.Ends(), is_only_nearest))
        Pair(*candidate.gone, *candidate.added);
    }
  }

  void NoteLikelySuccessors() {
    std::set<const CaseResult*> taken;
    for (const Candidate& candidate : Candidates()) {
      if (candidate.gone->likely_successor == nullptr && taken.insert(candidate.added).second)
        candidate.gone->likely_successor = candidate.added;
    }
  }

 private:
  struct Candidate {
    bool has_other_work;
    bool has_other_family;
    size_t distance;
    Paired* gone;
    const CaseResult* added;

    std::array<const void*, 2> Ends() const { return {gone, added}; }
  };

  // Likeliest first.
  std::vector<Candidate> Candidates() const {
    std::vector<Candidate> candidates;
    if (gone_.size() * added_.size() > kMostCandidatePairs) return candidates;
    for (Paired* gone : gone_) {
      for (const CaseResult* added : added_) {
        const bool has_other_work = !HasSameWork(*gone->base, *added);
        const bool has_other_family = FamilyOf(gone->name) != FamilyOf(added->name);
        const bool is_work_known = !gone->base->fingerprint.empty() && !added->fingerprint.empty();
        if (added->outcome == Outcome::kSkipped ||
            (has_other_family && has_other_work && is_work_known))
          continue;
        candidates.push_back(
            {has_other_work, has_other_family, Distance(gone->name, added->name), gone, added});
      }
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
      return std::tie(candidate.has_other_work, candidate.has_other_family, candidate.distance);
    });
    return candidates;
  }

  void Pair(Paired& match, const CaseResult& result) {
    match.name = result.name;
    match.next = &result;
    std::erase(gone_, &match);
    std::erase(added_, &result);
  }

  std::vector<Paired*> gone_;
  std::vector<const CaseResult*> added_;
};

}  // namespace

std::vector<Pairing> PairCases(const Results& base, const Results& next, const Policy& policy) {
  std::vector<Paired> matches;
  for (const CaseResult& old_case : base.cases()) {
    // A base that has the new name already is one from after the rename.
    std::string name = policy.NewName(old_case.name);
    if (name != old_case.name && base.Find(name) != nullptr) name = old_case.name;
    const CaseResult* new_case =
        name == old_case.name ? next.CounterpartOf(old_case) : next.Find(name);
    if (new_case != nullptr || next.Selects(old_case, base))
      matches.push_back({new_case != nullptr ? new_case->name : name, &old_case, new_case});
  }
  Leftovers leftovers(matches, next);
  leftovers.PairAsConfigured(policy);
  leftovers.PairByWork();
  leftovers.NoteLikelySuccessors();
  for (const CaseResult* added : leftovers.added())
    matches.push_back({added->name, nullptr, added});
  std::vector<Pairing> pairings;
  for (const auto& [name, before, after, successor] : matches) {
    if (!policy.Selects(name)) continue;
    pairings.push_back({name, policy.For(name), Listed(before), Listed(after)});
    if (successor != nullptr)
      pairings.back().likely_rename = {!ChangeOfWork(*before, *successor).empty(), successor->name};
  }
  return pairings;
}

const CaseResult* ResultOf(const std::optional<ListedCase>& listed, const Results& results) {
  return listed ? results.FindRun(listed->run_name, listed->ordinal) : nullptr;
}

size_t CountTests(const std::vector<Pairing>& pairings, const Policy& policy) {
  size_t cases = 0;
  for (const Pairing& pairing : pairings) {
    if (pairing.base && pairing.next && !pairing.policy.is_ignored && !pairing.is_identical)
      cases += std::max<size_t>(pairing.program_metrics.size(), 1);
  }
  return std::max<size_t>(cases, 1) * std::max<size_t>(policy.metrics.size(), 1);
}

}  // namespace clgate
