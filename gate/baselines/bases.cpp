#include "gate/baselines/bases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gate/recording/record.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {
namespace {

// None when one of them is damaged, which `trouble` then tells.
std::vector<Base> KeptBases(const std::filesystem::path& baseline, const Suite& current,
                            std::string& trouble) {
  std::vector<Base> bases;
  try {
    for (const KeptBuild& build : KeptBuildsOf(baseline)) {
      bases.push_back({build.InPlaceOf(current), build.cases, build.origin, build});
      Listing::Of(bases.back().suite);
      if (const Suite* program = ProgramBehind(current))
        bases.back().suite.kept_program = build.ProgramInPlaceOf(*program);
    }
  } catch (const std::exception& error) {
    trouble = fmt::format("The kept suite cannot be used ({})", JsonFault(error));
    bases.clear();
  }
  return bases;
}

// Whether a gate can compare all of it: it speaks today's protocol, or its recording has a flow.
bool IsOfThisVersion(const Suite& suite) {
  if (const std::optional<StoredRecording> stored = IndexOf(suite))
    return !stored->recording.flows.empty();
  return Listing::Of(suite).protocol == worker::kVersion;
}

}  // namespace

std::vector<Base> FindBases(const std::filesystem::path& baseline,
                            const std::vector<Origin>& origins, const Suite& current,
                            const BaseBuild& build) {
  std::string trouble = "No suite is kept with this baseline";
  const std::vector<Base> kept = KeptBases(baseline, current, trouble);
  std::vector<Base> bases;
  std::set<const Base*> taken;
  for (const Origin& origin : origins) {
    const std::string id = origin.Id();
    const auto is_its_build = [&](const Base& base) { return base.origin == id; };
    const auto is_current = [&](const Base& base) {
      return is_its_build(base) && IsOfThisVersion(base.suite) &&
             (ProgramBehind(current) == nullptr || base.suite.kept_program);
    };
    const bool is_kept = std::ranges::any_of(kept, is_its_build);
    if (std::ranges::none_of(kept, is_current)) {
      try {
        RecoveredCode code = RecoverCode(origin, baseline, current, build);
        // A kept build gives way only to the same code as this version builds or records it.
        if (!is_kept || (code.is_confirmed && IsOfThisVersion(code.suite))) {
          bases.push_back({code.suite, origin.cases, id, {}, std::move(code)});
          continue;
        }
      } catch (const NotRecovered& error) {
        if (!is_kept)
          throw NotRecovered(fmt::format(
              "{}, and git cannot give its code, so this check is not live. The cause: {}.",
              trouble, error.what()));
      } catch (const std::runtime_error&) {
        if (!is_kept) throw;
      }
    }
    // One Id may have several builds: a binary can change while its sources stay.
    for (const Base& base : kept) {
      if (is_its_build(base) && taken.insert(&base).second)
        bases.push_back({base.suite, base.cases, id, base.kept});
    }
  }
  return bases;
}

void KeepRecovered(const std::vector<Base>& bases, const std::vector<LoadedFiles>& loaded,
                   const std::filesystem::path& baseline) {
  const auto is_recovered = [](const Base& base) { return base.recovered.has_value(); };
  // A kept suite is taken for the baseline's code without a doubt.
  const auto is_doubtful = [](const Base& base) {
    return base.recovered && !base.recovered->is_confirmed;
  };
  if (std::ranges::none_of(bases, is_recovered) || std::ranges::any_of(bases, is_doubtful)) return;
  try {
    KeptSuiteDraft draft(baseline, {});
    for (size_t i = 0; i < bases.size(); ++i) {
      if (const std::optional<KeptBuild>& kept = bases[i].kept) {
        draft.Add(*kept);
      } else {
        draft.Add(bases[i].suite, loaded[i], bases[i].cases, bases[i].origin);
      }
    }
    draft.Commit(ReadText(baseline));
  } catch (const std::exception& error) {
    WarnOfUnkeptSuite(error);  // the next check recovers the code again
  }
}

}  // namespace clgate
