#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "gate/commands/commands.hpp"
#include "gate/commands/options.hpp"
#include "gate/outputs/outputs.hpp"
#include "gate/outputs/phrases.hpp"
#include "io/arguments.hpp"
#include "io/error.hpp"
#include "io/file.hpp"
#include "io/json_edit.hpp"
#include "io/json_node.hpp"
#include "io/text.hpp"

namespace clgate::commands {

namespace {

// Such an entry passes an output that is not the base's, which may be a wrong one.
bool PassesOtherOutput(const std::string& entry) {
  const Json keys = Json::parse(entry);
  return keys.contains("changed") || keys.contains("tolerance") || keys.contains("types") ||
         keys.contains("loosened");
}

bool Holds(const Node& config, const std::string& entry) {
  return std::ranges::any_of(config.ItemsOf("accept"), [&](const Node& own) {
    return nlohmann::json(own.json()) == nlohmann::json::parse(entry);
  });
}

}  // namespace

ExitCode Accept(CommandLine& line) {
  std::string verdict_file;
  std::vector<std::string> named;
  PolicyOptions policy;
  line.AddText("VERDICT!", "A file written by --json", verdict_file);
  line.AddTexts("--case", "Also accept this case's other output; repeatable", named);
  policy.DeclareConfig(line, "The config to write");
  line.ExplainExitCodes(
      "0 every case that fails is accepted, 2 bad usage or input, 3 some are left.");
  line.Parse();

  const Verdict verdict = ReadVerdict(verdict_file);
  for (const std::string& name : named) {
    if (std::ranges::count(verdict->cases, name, &CaseVerdict::name) == 0)
      throw UsageError(fmt::format("{} has no case '{}'", verdict_file, Printable(name)));
  }
  const std::filesystem::path path = policy.ConfigPath();
  const std::string text =
      std::filesystem::exists(path) ? ReadText(path) : "{\n  \"schema\": 1\n}\n";
  // An entry that the gate has read already, and still asks for, has expired.
  const bool was_read_by_gate =
      ParseConfig({text, path}, std::nullopt).config_hash == verdict->comparison.config;
  const Json config = ParseJson(text, path);

  std::set<std::string> taken;
  for (const CaseVerdict& row : verdict->cases) {
    const std::string& entry = row.comments.entry;
    if (!entry.empty() && (!PassesOtherOutput(entry) || std::ranges::count(named, row.name) > 0))
      taken.insert(entry);
  }
  std::vector<std::string> entries = EntriesOf(verdict);
  std::erase_if(entries, [&](const std::string& entry) {
    return !taken.contains(entry) || (!was_read_by_gate && Holds({config, path}, entry));
  });
  if (!entries.empty()) {
    const std::string edited = WithItemsAppended(text, "accept", entries);
    ParseConfig({edited, verdict_file}, std::nullopt);
    WriteFile(path, edited);
  }
  for (const std::string& entry : entries)
    std::cout << Printable(fmt::format("Added to {}: {}", path.string(), entry)) << '\n';
  if (entries.empty()) std::cout << "Nothing was added to " << Printable(path.string()) << ".\n";

  std::vector<std::string> left = verdict->faults;
  for (const CaseVerdict& row : verdict->cases) {
    if (row.passes() || taken.contains(row.comments.entry)) continue;
    left.push_back(row.comments.entry.empty()
                       ? fmt::format("{} is {}, and the verdict has no entry for it.", row.name,
                                     NameOf(row.status))
                       : fmt::format("{} may have a wrong output. If its change is meant, add {}",
                                     row.name, ShellLine({"--case", row.name})));
  }
  for (const std::string& cause : left) std::cout << "Not accepted: " << Printable(cause) << '\n';
  return left.empty() ? ExitCode::kPass : ExitCode::kBroken;
}

}  // namespace clgate::commands
