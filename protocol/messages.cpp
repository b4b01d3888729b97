#include "protocol/messages.hpp"

#include <nlohmann/json.hpp>

namespace clgate::worker {
namespace {

const std::map<Capability, std::string>& CapabilityNames() {
  static const std::map<Capability, std::string> kNames = {{Capability::kSpacer, "spacer"},
                                                           {Capability::kOwnCheck, "own_check"},
                                                           {Capability::kRepeat, "repeat"},
                                                           {Capability::kInspect, "inspect"}};
  return kNames;
}

Json RequestJson(const Prepare& request) {
  return {{"do", "prepare"},
          {"case", request.run_name},
          {"base_names", request.base_names},
          {"repeat", request.is_repeat}};
}

Json RequestJson(const Compile& request) { return {{"do", "compile"}, {"case", request.run_name}}; }

Json RequestJson(const Export& request) {
  return {{"do", "export"}, {"folder", request.folder}, {"buffers", request.buffers}};
}

Json RequestJson(const Expect& request) {
  return {{"do", "expect"}, {"folder", request.folder}, {"loosened", request.is_loosened}};
}

Json RequestJson(const Inspect& request) { return {{"do", "inspect"}, {"folder", request.folder}}; }

Json RequestJson(const Slice& request) {
  return {{"do", "slice"},
          {"seconds", request.length.count()},
          {"discard_first", request.discarded_launches > 0},
          {"discard_second", request.discarded_launches > 1},
          {"cpu_time", request.reads_cpu_time}};
}

Json RequestJson(const Finish& request) {
  return {{"do", "finish"},
          {"metrics", request.metrics},
          {"check_seconds", request.check_time.count()},
          {"skip_check", request.skips_check}};
}

}  // namespace

std::string BaseNameOf(const std::string& buffer, const BaseNames& names) {
  return names.contains(buffer) ? names.at(buffer) : buffer;
}

Json ToJson(const Briefing& briefing) {
  return {{"listed", briefing.is_listed},
          {"clock_fault", briefing.clock_fault},
          {"driver_hashes", briefing.driver_hashes},
          {"earlier_processes", briefing.earlier_processes},
          {"later_processes", briefing.later_processes}};
}

Briefing BriefingIn(const Json& message) {
  return {message.at("listed"), message.at("clock_fault"), message.at("driver_hashes"),
          message.at("earlier_processes"), message.at("later_processes")};
}

Json ToJson(const Greeting& greeting) {
  Json message = {{"protocol", kVersion},
                  {"capabilities", Json::array()},
                  {"case_timeout_s", greeting.case_timeout.count()},
                  {"workloads", greeting.workloads},
                  {"inputs", greeting.inputs},
                  {"absent_inputs", greeting.absent_inputs},
                  {"left_out", greeting.left_out}};
  for (const Capability capability : greeting.capabilities)
    message["capabilities"].push_back(CapabilityNames().at(capability));
  for (const auto& [run_name, parameters] : greeting.parameters) {
    for (const auto& [name, element, is_read_only] : parameters) {
      message["parameters"][run_name].push_back(
          {{"name", name}, {"element", element}, {"read_only", is_read_only}});
    }
  }
  if (greeting.briefing) message["briefing"] = ToJson(*greeting.briefing);
  if (!greeting.keys.empty()) message["runner_key"] = greeting.runner_key;
  for (const auto& [run_name, keys] : greeting.keys)
    message["keys"].push_back(Json::array({run_name, keys.launches, keys.source}));
  message.update(*greeting.document);
  return message;
}

Greeting GreetingIn(const Json& message) {
  const std::vector<std::filesystem::path> none;
  Greeting greeting{.capabilities = {},
                    .case_timeout = Seconds(message.at("case_timeout_s").get<double>()),
                    .document = std::make_shared<Json>(message),
                    .workloads = message.value("workloads", none),
                    .inputs = message.value("inputs", none),
                    .absent_inputs = message.value("absent_inputs", none),
                    .left_out = message.value("left_out", std::vector<std::string>())};
  const auto names = message.value("capabilities", std::set<std::string>());
  for (const auto& [capability, name] : CapabilityNames()) {
    if (names.contains(name)) greeting.capabilities.insert(capability);
  }
  const Json described = message.value("parameters", Json::object());
  for (const auto& [run_name, parameters] : described.items()) {
    for (const Json& facts : parameters) {
      greeting.parameters[run_name].push_back(
          {facts.at("name"), facts.at("element"), facts.at("read_only")});
    }
  }
  if (message.contains("briefing")) greeting.briefing = BriefingIn(message["briefing"]);
  greeting.runner_key = message.value("runner_key", "");
  for (const Json& keys : message.value("keys", Json::array()))
    greeting.keys[keys.at(0)] = {keys.at(1), keys.at(2)};
  return greeting;
}

Json ToJson(const Request& request) {
  return std::visit([](const auto& chosen) { return RequestJson(chosen); }, request);
}

Request RequestIn(const Json& message) {
  const std::string task = message.at("do");
  if (task == "prepare")
    return Prepare{message.at("case"), message.value("base_names", BaseNames()),
                   message.value("repeat", false)};
  if (task == "compile") return Compile{message.at("case")};
  if (task == "inspect") return Inspect{message.at("folder")};
  if (task == "export") return Export{message.at("folder"), message.at("buffers")};
  if (task == "expect") return Expect{message.at("folder"), message.value("loosened", false)};
  if (task == "finish")
    return Finish{message.at("metrics"), Seconds(message.value("check_seconds", 0.0)),
                  message.value("skip_check", false)};
  if (task != "slice") throw std::runtime_error("this suite does not know the request " + task);
  const auto count = [&](const char* key) { return message.value(key, false) ? 1 : 0; };
  return Slice{Seconds(message.at("seconds").get<double>()),
               count("discard_first") + count("discard_second"), message.value("cpu_time", false)};
}

Json ToJson(const Reply& reply) {
  Json message = reply.figures;
  if (!reply.is_measured() || !reply.fingerprint.empty()) reply.WriteTo(message);
  if (reply.may_overlap) message["may_overlap"] = true;
  if (reply.wanted_from_base) message["wanted_from_base"] = *reply.wanted_from_base;
  for (const auto& [name, shape, is_checked] : reply.buffers)
    message["buffers"].push_back({{"name", name}, {"shape", shape}, {"checked", is_checked}});
  if (reply.samples > 1) message["samples"] = reply.samples;
  if (const std::optional<CpuUse>& use = reply.cpu_use)
    message["cpu_use"] = {{"busy_ns", use->busy_ns}, {"parallelism", use->parallelism}};
  if (!reply.code_key.empty()) message["code_key"] = reply.code_key;
  if (reply.is_throttled) message["throttled"] = true;
  if (reply.is_mistake) message["mistake"] = true;
  if (reply.is_unrunnable) message["unrunnable"] = true;
  return message;
}

Reply ReplyIn(const Json& message) {
  Reply reply{{CaseFacts::FromRow(message)}, message.value("may_overlap", false)};
  if (message.contains("wanted_from_base"))
    message["wanted_from_base"].get_to(reply.wanted_from_base.emplace());
  for (const auto& [key, value] : message.items()) {
    if (value.is_number() && reply.is_measured()) reply.figures[key] = value;
  }
  for (const Json& buffer : message.value("buffers", Json::array()))
    reply.buffers.push_back({buffer.at("name"), buffer.at("shape"), buffer.at("checked")});
  // A finish may have a workload's own counters of any name.
  if (!reply.fingerprint.empty()) return reply;
  if (reply.figures.erase("samples") > 0) reply.samples = message["samples"];
  if (const Json use = message.value("cpu_use", Json()); !use.is_null())
    reply.cpu_use = {use.at("busy_ns"), use.at("parallelism")};
  reply.code_key = message.value("code_key", "");
  reply.is_throttled = message.value("throttled", false);
  reply.is_mistake = message.value("mistake", false);
  reply.is_unrunnable = message.value("unrunnable", false);
  return reply;
}

}  // namespace clgate::worker
