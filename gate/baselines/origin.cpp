#include "gate/baselines/origin.hpp"

#include <nlohmann/json.hpp>

#include "io/file.hpp"
#include "protocol/hash.hpp"

namespace clgate {
namespace {

constexpr const char* kOrigins = "origins";

Json CodeJson(const Origin& origin) {
  Json json = {{"commit", origin.commit}, {"dirty", origin.is_dirty}};
  if (!origin.inputs.empty()) json["inputs"] = origin.inputs;
  if (!origin.sources) return json;
  json.update({{"tree", origin.sources->tree},
               {"edits", Json::array()},
               {"untracked", origin.sources->untracked}});
  for (const auto& [mode, object, path] : origin.sources->edits)
    json["edits"].push_back({path, mode, object});
  return json;
}

Origin OriginIn(const Json& json) {
  Origin origin{
      json.at("cases"), json.at("commit"), json.at("dirty"), {}, json.value("inputs", "")};
  if (!json.contains("tree")) return origin;
  SourceState sources{origin.commit, {}, json["tree"], json.at("untracked")};
  for (const Json& edit : json.at("edits"))
    sources.edits.push_back({edit.at(1), edit.at(2), edit.at(0)});
  origin.sources = std::move(sources);
  return origin;
}

}  // namespace

Origin Origin::Capture(const Listing& listing, const std::filesystem::path& baseline) {
  Origin origin{.sources = SourceState::Capture(baseline), .inputs = HashOfInputs(listing)};
  if (origin.sources) {
    origin.commit = origin.sources->commit;
    origin.is_dirty = !origin.sources->edits.empty();
  }
  return origin;
}

std::string Origin::Id() const {
  return sources || !inputs.empty() ? HashText(JsonLine(CodeJson(*this))) : "";
}

std::string HashOfInputs(const Listing& listing) {
  std::multiset<std::string> hashes;
  for (const std::filesystem::path& input : listing.inputs) {
    std::string content = ReadFile(input);
    std::erase(content, '\r');
    hashes.insert(HashText(input.filename().string() + '\n' + content));
  }
  return hashes.empty() ? "" : HashText(JsonLine(hashes));
}

std::vector<Origin> OriginsIn(const Json& context) {
  std::vector<Origin> origins;
  for (const Json& origin : context.value(kOrigins, Json::array()))
    origins.push_back(OriginIn(origin));
  if (!origins.empty()) return origins;
  const Setup setup = Setup::FromContext(context);
  return {{.commit = setup.commit, .is_dirty = setup.is_dirty}};
}

void WriteOrigins(const std::vector<Origin>& origins, Json& context) {
  context[kOrigins] = Json::array();
  for (const Origin& origin : origins)
    context[kOrigins].emplace_back(CodeJson(origin))["cases"] = origin.cases;
}

}  // namespace clgate
