#include "protocol/messages.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "protocol/hash.hpp"
#include "protocol/variables.hpp"

template <>
struct nlohmann::adl_serializer<clgate::Seconds> {
  static void to_json(json& number, clgate::Seconds time) { number = time.count(); }
  static void from_json(const json& number, clgate::Seconds& time) {
    time = clgate::Seconds(number.get<double>());
  }
};

// NOLINTBEGIN: the library's macros.
#define CLGATE_MESSAGE NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
namespace clgate {
CLGATE_MESSAGE(Problem, kind, detail, is_against_base, is_unwritten, has_implied_check,
               passing_relative, passing_absolute)
namespace worker {
CLGATE_MESSAGE(DeviceFindings, clock_fault, driver_hashes)
CLGATE_MESSAGE(Start, place, found, earlier_processes, later_processes, program_folder,
               default_device, is_stored, is_tuning, trusts_data_names, describes_kernels)
CLGATE_MESSAGE(CaseKeys, launches, source)
CLGATE_MESSAGE(ParameterFacts, name, element, is_read_only)
CLGATE_MESSAGE(Greeting, protocol, case_timeout, workloads, inputs, absent_inputs, left_out,
               parameters, found, runner_key, keys)
CLGATE_MESSAGE(BufferFacts, name, shape, is_checked)
CLGATE_MESSAGE(Prepare, run_name, base_names, is_repeat)
CLGATE_MESSAGE(Compile, run_name)
CLGATE_MESSAGE(Export, folder, buffers)
CLGATE_MESSAGE(Expect, folder, is_loosened)
CLGATE_MESSAGE(Inspect, folder)
CLGATE_MESSAGE(Slice, length, discarded_launches, reads_cpu_time)
CLGATE_MESSAGE(Finish, metrics, check_time, skips_check)
CLGATE_MESSAGE(RunFlow, commands, downloads, run_names, unwritten_byte)
CLGATE_MESSAGE(CpuUse, busy_ns, parallelism)
CLGATE_MESSAGE(Reply, may_overlap, exchanges_buffers, wanted_from_base, buffers, samples, cpu_use,
               is_throttled, code_key)
}  // namespace worker
}  // namespace clgate
// NOLINTEND

namespace clgate::worker {
namespace {

// In the order of Request's alternatives.
constexpr std::array kRequestNames = {"prepare", "compile", "export", "expect",
                                      "inspect", "slice",   "finish", "run_flow"};

template <size_t kIndex = 0>
Request RequestNamed(const std::string& name, const nlohmann::json& message) {
  if (name == kRequestNames[kIndex])
    return message.get<std::variant_alternative_t<kIndex, Request>>();
  if constexpr (kIndex + 1 < kRequestNames.size()) return RequestNamed<kIndex + 1>(name, message);
  throw std::runtime_error("this suite does not know the request " + name);
}

}  // namespace

std::string Export::FileOf(const std::string& buffer) { return HashText(buffer); }

std::string BaseNameOf(const std::string& buffer, const BaseNames& names) {
  return names.contains(buffer) ? names.at(buffer) : buffer;
}

const Start& ThisStart() {
  static const Start kStart = [] {
    const char* text = std::getenv(kStartVariable);
    const auto message = nlohmann::json::parse(text != nullptr ? text : "{}");
    return message.value("protocol", 0) == kVersion ? message.get<Start>() : Start();
  }();
  return kStart;
}

Json ToJson(const Start& start) {
  nlohmann::json message = start;
  message["protocol"] = kVersion;
  return message;
}

Json ToJson(const Greeting& greeting) {
  Json message = *greeting.document;
  message.update(Json(nlohmann::json(greeting)));
  return message;
}

Json RefusalFor(const std::exception& cause) {
  return {{"refusal", cause.what()},
          {"mistake", dynamic_cast<const UsageError*>(&cause) != nullptr}};
}

Greeting GreetingIn(const Json& message) {
  if (message.value("mistake", false)) throw UsageError(message.at("refusal").get<std::string>());
  if (message.contains("refusal")) throw Error(message["refusal"].get<std::string>());
  Greeting greeting{message.at("protocol")};
  if (greeting.protocol == kVersion) nlohmann::json(message).get_to(greeting);
  greeting.document = std::make_shared<Json>(message);
  return greeting;
}

Json ToJson(const Request& request) {
  nlohmann::json message =
      std::visit([](const auto& chosen) { return nlohmann::json(chosen); }, request);
  message["do"] = kRequestNames.at(request.index());
  return message;
}

Request RequestIn(const Json& message) { return RequestNamed(message.at("do"), message); }

Json ToJson(const Reply& reply) {
  Json message = nlohmann::json(reply);
  message["figures"] = reply.figures;
  if (!reply.is_measured() || !reply.fingerprint.empty()) reply.WriteTo(message["facts"]);
  if (reply.outcome == Outcome::kFailed) message["problem"] = nlohmann::json(reply.problem);
  return message;
}

Reply ReplyIn(const Json& message) {
  Reply reply{{CaseFacts::FromRow(message.value("facts", Json::object()))}};
  nlohmann::json(message).get_to(reply);
  if (message.contains("problem")) nlohmann::json(message["problem"]).get_to(reply.problem);
  for (const auto& [metric, figure] : message.at("figures").items()) {
    if (figure.is_number()) reply.figures[metric] = figure;
  }
  return reply;
}

}  // namespace clgate::worker
