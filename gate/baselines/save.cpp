#include "gate/baselines/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "gate/baselines/baseline_file.hpp"
#include "gate/baselines/kept_suite.hpp"
#include "gate/baselines/origin.hpp"
#include "gate/git/stale_build.hpp"
#include "gate/judge/baseline_rules.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/recording/record.hpp"
#include "gate/remote/remote_machine.hpp"
#include "gate/results/result_json.hpp"
#include "gate/suites/listing.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "protocol/result_format.hpp"
#include "store/redaction.hpp"

namespace clgate {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSavedConfig = "config";

bool IsSound(const CaseResult& result) {
  return result.is_measured() && BreakageOf(result).empty();
}

// `has_other_sound_case` is of the cases that the baseline keeps as they are.
void RequireSound(const Results& results, bool allows_broken, bool has_other_sound_case) {
  constexpr const char* kHint = "--allow-broken saves the other cases";
  const bool has_sound_case = has_other_sound_case || std::ranges::any_of(results.cases(), IsSound);
  if (allows_broken && has_sound_case) return;
  const std::string hint = has_sound_case ? std::string(". ") + kHint : "";
  if (const std::string fault = results.Fault(); !fault.empty())
    throw std::runtime_error(fault + ", so no baseline was saved" + hint);
  for (const CaseResult& result : results.cases()) {
    if (BreakageOf(result).empty()) continue;
    throw std::runtime_error(
        Printable(fmt::format("no baseline was saved, since no later check could pass {}: {}{}",
                              result.name, result.warning, hint)));
  }
}

void WarnOfBreakage(const Results& results) {
  for (const CaseResult& result : results.cases()) {
    if (BreakageOf(result).empty()) continue;
    std::cerr << Wrapped(Printable(fmt::format(
        "warning: {} is saved as broken, and no check will judge it until it is saved again",
        result.name)));
  }
}

// The later saving takes over its cases. The first stays, for those that no other names.
template <typename Owner>
void GiveUpCases(const std::set<std::string>& cases, std::vector<Owner>& owners) {
  for (Owner& owner : owners)
    std::erase_if(owner.cases, [&](const std::string& name) { return cases.contains(name); });
  if (owners.empty()) return;
  owners.erase(std::remove_if(owners.begin() + 1, owners.end(),
                              [](const Owner& owner) { return owner.cases.empty(); }),
               owners.end());
}

class Saving {
 public:
  Saving(fs::path path, const SaveOptions& options) : path_(std::move(path)), options_(options) {
    if (options.config) config_ = ParseJson(options.config->text, options.config->source);
  }

  void SaveWhole(const Suite& suite) const {
    Origin origin = Origin::Capture(Listing::Of(suite), path_);
    if (suite.replayed) origin.inputs.clear();  // no later recording need have the same data
    const LoggedMeasurement fresh = MeasureSoundly(suite, {});
    Store(TextOf(fresh.document, {origin}), suite, fresh.loaded, origin, {});
  }

  void SaveCases(const Suite& current, const Filter& filter) const {
    Json baseline = ReadResultJson(path_);
    if (filter.text() != "all") RequireSameArguments(current, baseline, path_);
    const Suite suite = AsRecorded(current, baseline);
    const Listing listing = Listing::Of(suite);
    Origin origin = Origin::Capture(listing, path_);
    // A case that was removed leaves the filter nothing to measure, and is simply dropped.
    const bool has_match =
        std::ranges::any_of(listing.cases.cases(),
                            [&](const CaseResult& listed) { return filter.Admits(listed.name); });
    const LoggedMeasurement fresh =
        has_match ? MeasureSoundly(suite, filter, Results::FromJson(baseline, path_).cases())
                  : LoggedMeasurement{*listing.document, {}};
    std::vector<Origin> origins = OriginsIn(baseline["context"]);
    const Replacement replaced = ReplaceCases(baseline, fresh.document, filter);
    if (replaced.cases.empty())
      throw UsageError(fmt::format("no case matches '{}'", filter.text()));
    std::vector<KeptBuild> earlier;
    if (replaced.is_whole) {
      origins.clear();
    } else {
      try {
        earlier = KeptBuildsOf(path_);
      } catch (const std::exception& damage) {
        WarnOfUnkeptSuite(damage);
      }
      origin.cases = replaced.cases;
    }
    GiveUpCases(replaced.cases, origins);
    GiveUpCases(replaced.cases, earlier);
    origins.push_back(origin);
    const std::string text = TextOf(baseline, origins);
    // With no earlier build and no Id, this one would stand in for cases that it did not produce.
    if (!replaced.is_whole && earlier.empty() && origin.Id().empty()) return StoreFile(path_, text);
    Store(text, suite, fresh.loaded, origin, earlier);
  }

 private:
  LoggedMeasurement MeasureSoundly(const Suite& suite, const Filter& filter,
                                   const std::vector<CaseResult>& kept = {}) const {
    LoggedMeasurement fresh = MeasureOnItsMachine(suite, options_.processes, filter, path_);
    RequireUpToDate(suite, fresh.loaded);
    fresh.document = AsBaseline(std::move(fresh.document));
    const Results results = Results::FromJson(fresh.document, "the new results");
    std::cout << SummaryText(results);
    const auto stays_sound = [&](const CaseResult& old) {
      return IsSound(old) && !filter.Admits(old.name);
    };
    RequireSound(results, options_.allows_broken, std::ranges::any_of(kept, stays_sound));
    WarnOfBreakage(results);
    return fresh;
  }

  std::string TextOf(Json baseline, const std::vector<Origin>& origins) const {
    Redact(baseline["context"]);
    baseline["context"].erase(kSavedConfig);
    if (!config_.empty()) baseline["context"][kSavedConfig] = config_;
    WriteOrigins(origins, baseline["context"]);
    return ResultText(baseline["context"], baseline.at("benchmarks"));
  }

  // Writes the baseline and its kept suite beside the old ones, which a failure leaves as they are.
  void Store(const std::string& text, const Suite& suite, const LoadedFiles& loaded,
             const Origin& origin, std::vector<KeptBuild> earlier) const {
    const Draft baseline(path_, text);
    try {
      KeptSuiteDraft kept(path_, std::move(earlier));
      kept.Add(suite, loaded, origin.cases, origin.Id());
      kept.Commit(text, [&] { baseline.Commit(); });
    } catch (const NotKeepable& cause) {
      WarnOfUnkeptSuite(cause);
      baseline.Commit();
    } catch (const fs::filesystem_error& error) {
      throw UsageError(
          fmt::format("cannot keep the suite beside {}: {}", path_.string(), error.what()));
    }
  }

  fs::path path_;
  const SaveOptions& options_;
  Json config_;
};

}  // namespace

void SaveBaseline(Suite suite, const fs::path& path, const SaveOptions& options) {
  const Saving saving(path, options);
  const Filter filter = options.filter.value_or(Filter());
  CreateFolder(path.parent_path());
  RequireWritable(path);
  if (suite.record || IndexOf(suite)) {
    if (!filter.text().empty() && filter.text() != "all")
      throw UsageError(
          "a recording is saved whole, since its totals need every case: leave out --filter");
    saving.SaveWhole(suite);
  } else if (options.filter && fs::exists(path)) {
    saving.SaveCases(suite, filter);
  } else {
    if (!filter.text().empty())
      suite.arguments.push_back(Listing::Of(suite).FilterArgument(filter));
    saving.SaveWhole(suite);
  }
  std::cout << "Saved the baseline " << path.string() << '\n';
}

std::optional<ConfigText> SavedConfig(const fs::path& path) {
  if (!fs::exists(path)) return std::nullopt;
  return {{JsonLine(ReadResultJson(path)["context"].value(kSavedConfig, Json::object())), path}};
}

}  // namespace clgate
