#include "protocol/case_facts.hpp"

#include <nlohmann/json.hpp>

namespace clgate {
namespace {

// In another program's file, a number under one of our keys is a counter.
template <typename Value>
void ReadFact(const Json& row, const char* key, Value& fact) {
  const auto found = row.find(key);
  if (found != row.end() && !found->is_number() && !found->is_null()) found->get_to(fact);
}

}  // namespace

void CaseFacts::WriteTo(Json& row) const {
  if (outcome == Outcome::kFailed)
    return row.update({{"error_occurred", true}, {"error_message", message}});
  if (outcome == Outcome::kSkipped)
    return row.update({{"skipped", true}, {"skip_message", message}});
  row.update({{"timed_by", timed_by}, {"checked", checked}, {"fingerprint", fingerprint}});
  if (needs_base) row["needs_base"] = true;
}

CaseFacts CaseFacts::FromRow(const Json& row) {
  const auto is_true = [&](const char* key) { return row.contains(key) && row[key] == true; };
  CaseFacts facts;
  if (is_true("error_occurred")) {
    facts.outcome = Outcome::kFailed;
    ReadFact(row, "error_message", facts.message);
  } else if (is_true("skipped")) {
    facts.outcome = Outcome::kSkipped;
    ReadFact(row, "skip_message", facts.message);
  }
  ReadFact(row, "checked", facts.checked);
  ReadFact(row, "needs_base", facts.needs_base);
  ReadFact(row, "fingerprint", facts.fingerprint);
  ReadFact(row, "timed_by", facts.timed_by);
  return facts;
}

std::optional<double> Observation::Figure(const std::string& metric) const {
  const auto found = figures.find(metric);
  return found == figures.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace clgate
