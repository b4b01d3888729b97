#include "store/redaction.hpp"

#include <nlohmann/json.hpp>

#include "io/arguments.hpp"
#include "io/pattern.hpp"
#include "protocol/hash.hpp"

namespace clgate {

std::string DigestOf(const std::string& value) {
  static const Pattern kDigest("digest:[0-9a-f]{4}");
  const bool is_digest = value.size() < 16 && kDigest.MatchesWhole(value);
  return is_digest ? value : "digest:" + HashText(value).substr(0, 4);
}

SuiteArguments SuiteArguments::Of(const std::vector<std::string>& words, bool is_clgate_suite) {
  static const Pattern kWithValue(
      "--(workload|device|preset|axis|shard|cache|clock|max-time|case-timeout|measure|seed|"
      "benchmark_(filter|min_time|min_warmup_time|repetitions|time_unit|format|out|out_format|"
      "context|color))");
  SuiteArguments parts;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    const bool has_value = flag.size() < 64 && kWithValue.MatchesWhole(flag) &&
                           (is_clgate_suite || flag.starts_with("--benchmark_"));
    (has_value || flag.starts_with("--benchmark_") ? parts.known : parts.own).push_back(words[i]);
    if (has_value && flag == words[i] && i + 1 < words.size()) parts.known.push_back(words[++i]);
  }
  return parts;
}

void Redact(Json& context) {
  using Words = std::vector<std::string>;
  if (context.contains("environment")) {
    for (Json& value : context["environment"]) value = DigestOf(value);
  }
  if (const auto [known, own] =
          SuiteArguments::Of(context.value("arguments", Words()), context.contains("clock"));
      !own.empty()) {
    context["arguments"] = known;
    context[kArgumentsDigest] = DigestOf(ShellLine(own));
  }
  if (context.contains("program_arguments") && !context.contains(kProgramArgumentsDigest)) {
    const Words arguments = context["program_arguments"];
    context[kProgramArgumentsDigest] = DigestOf(ShellLine(arguments));
    context["program_arguments"] = Words(arguments.size(), "(private)");
  }
}

}  // namespace clgate
