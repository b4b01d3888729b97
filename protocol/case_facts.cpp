#include "protocol/case_facts.hpp"

#include <array>
#include <nlohmann/json.hpp>

namespace clgate {
namespace {

// In another program's file, a number under one of our keys is a counter.
template <typename Value>
void ReadFact(const Json& row, const char* key, Value& fact) {
  const auto found = row.find(key);
  if (found != row.end() && !found->is_number() && !found->is_null()) found->get_to(fact);
}

constexpr std::array kTexts = {std::pair{"output_hash", &CaseFacts::output_hash},
                               std::pair{"recorded_output", &CaseFacts::recorded_output},
                               std::pair{"warning", &CaseFacts::warning},
                               std::pair{"throttling", &CaseFacts::throttling},
                               std::pair{"check_change", &CaseFacts::check_change}};

Json WorkJson(const WorkFacts& work) {
  Json inputs = Json::array();
  for (const auto& [bytes, hash] : work.inputs) inputs.push_back({bytes, hash});
  return {{"amounts", work.amounts}, {"inputs", inputs}, {"outputs", work.outputs}};
}

WorkFacts WorkIn(const Json& json) {
  WorkFacts work{.amounts = json.at("amounts"), .outputs = json.at("outputs")};
  for (const Json& input : json.at("inputs")) work.inputs.push_back({input.at(0), input.at(1)});
  return work;
}

}  // namespace

void CaseFacts::WriteTo(Json& row) const {
  for (const auto& [key, text] : kTexts) {
    if (!(this->*text).empty()) row[key] = this->*text;
  }
  if (problem.is_wrong_result()) row["wrong_result"] = true;
  if (outcome == Outcome::kFailed)
    return row.update({{"error_occurred", true}, {"error_message", message}});
  if (outcome == Outcome::kSkipped)
    return row.update({{"skipped", true}, {"skip_message", message}});
  row.update({{"timed_by", timed_by}, {"checked", checked}, {"fingerprint", fingerprint}});
  if (!kernels.empty()) row["launched"] = ToJson(kernels);
  if (has_transfers) row["transfers"] = *has_transfers;
  if (leaves_poison) row["leaves_poison"] = true;
  if (needs_base) row["needs_base"] = true;
  if (has_implied_check) row["implied_check"] = true;
  if (!work.amounts.empty()) row["work"] = WorkJson(work);
  if (check.elements > 0)
    row["check"] = {{"elements", check.elements}, {"tolerance", check.tolerance}};
}

CaseFacts CaseFacts::FromRow(const Json& row) {
  const auto is_true = [&](const char* key) { return row.contains(key) && row[key] == true; };
  // Another program has no fingerprints, and its own uses for such words.
  const auto is_object = [&](const char* key) {
    return row.contains("fingerprint") && row.contains(key) && row[key].is_object();
  };
  CaseFacts facts;
  if (is_true("error_occurred")) {
    facts.outcome = Outcome::kFailed;
    ReadFact(row, "error_message", facts.message);
    if (is_true("wrong_result")) facts.problem = {Problem::Kind::kWrongOutput};
  } else if (is_true("skipped")) {
    facts.outcome = Outcome::kSkipped;
    ReadFact(row, "skip_message", facts.message);
  }
  ReadFact(row, "checked", facts.checked);
  ReadFact(row, "needs_base", facts.needs_base);
  ReadFact(row, "leaves_poison", facts.leaves_poison);
  ReadFact(row, "fingerprint", facts.fingerprint);
  ReadFact(row, "timed_by", facts.timed_by);

  for (const auto& [key, text] : kTexts) ReadFact(row, key, facts.*text);
  if (row.contains("transfers") && row["transfers"].is_boolean())
    facts.has_transfers = is_true("transfers");
  if (is_object("work")) facts.work = WorkIn(row["work"]);
  if (is_object("check")) facts.check = {row["check"].at("elements"), row["check"].at("tolerance")};
  if (row.contains("fingerprint") && row.contains("launched") && row["launched"].is_array())
    facts.kernels = KernelsIn(row["launched"]);
  facts.has_implied_check = is_true("implied_check");
  return facts;
}

std::optional<double> Observation::Figure(const std::string& metric) const {
  const auto found = figures.find(metric);
  return found == figures.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace clgate
