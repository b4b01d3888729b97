#include "gate/recording/workload_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "gate/recording/value_layout.hpp"
#include "io/json_text.hpp"
#include "io/pattern.hpp"
#include "protocol/hash.hpp"
#include "protocol/image_names.hpp"

namespace clgate {
namespace {

constexpr size_t kLongestFileName = 100;
constexpr size_t kLongestLine = 100;

// In a workload file, a single brace starts an expression.
std::string Literal(std::string text) {
  boost::replace_all(text, "{", "{{");
  boost::replace_all(text, "}", "}}");
  return text;
}

Json DataJson(const std::string& name) {
  return name.empty() ? Json(0) : Json{{"file", fmt::format("{}/{}", recorder::kDataFolder, name)}};
}

void AddProgram(const recorder::ProgramRecord& program, Json& workload) {
  const auto path = [&](const recorder::SourceRecord& source) {
    return fmt::format("{}/{}/{}", recorder::kProgramsFolder, program.id, source.file);
  };
  if (!program.is_linked) {
    workload[program.form] = path(program.files.at(0));
    if (!program.options.empty()) workload["options"] = Literal(program.options);
    return;
  }
  for (const recorder::SourceRecord& source : program.files)
    workload["sources"].push_back({{"file", path(source)}, {"options", Literal(source.options)}});
  workload["link"] = Literal(program.options);
}

Json MemoryJson(const MemoryRecord& memory) {
  Json json = {{"image", memory.image}, {"format", memory.format}, {"kind", memory.kind}};
  if (memory.image.empty())
    json = {{"type", memory.type}, {"count", memory.bytes / ValueLayout(memory.type).stride()}};
  if (!memory.place.empty()) json["memory"] = memory.place;
  if (!memory.starts_poisoned) json["fill"] = DataJson(memory.before);
  return json;
}

template <typename Number>
Json NumberIn(const std::string& bytes) {
  Number number{};
  if (bytes.size() != sizeof number) return {};
  std::memcpy(&number, bytes.data(), sizeof number);
  return std::isfinite(static_cast<double>(number)) ? Json(number) : Json();
}

// As a number where a person would expect one, and the bytes come back from it.
Json ValueJson(const ArgumentRecord& argument) {
  static const std::map<std::string, Json (*)(const std::string&)> kReaders = {
      {"char", NumberIn<int8_t>},     {"uchar", NumberIn<uint8_t>},  {"short", NumberIn<int16_t>},
      {"ushort", NumberIn<uint16_t>}, {"int", NumberIn<int32_t>},    {"uint", NumberIn<uint32_t>},
      {"long", NumberIn<int64_t>},    {"ulong", NumberIn<uint64_t>}, {"float", NumberIn<float>},
      {"double", NumberIn<double>}};
  if (const auto reader = kReaders.find(argument.type); reader != kReaders.end()) {
    const Json number = reader->second(boost::algorithm::unhex(argument.value));
    if (!number.is_null()) return {{argument.type, number}};
  }
  return {{"bytes", argument.value}};
}

Json ImageJson(const std::vector<uint64_t>& sizes) {
  const auto name_of = [&](flow::ImageSize code, const auto& entries) {
    const auto* const entry = image_names::EntryFor(sizes.at(code), entries);
    return entry != nullptr ? entry->name : "";
  };
  Json json = {{"image", {sizes.at(flow::kWidth)}},
               {"format", Json::array({name_of(flow::kOrder, image_names::kOrders),
                                       name_of(flow::kChannel, image_names::kChannels)})},
               {"kind", name_of(flow::kImageType, image_names::kKinds)}};
  if (sizes.at(flow::kImageType) != CL_MEM_OBJECT_IMAGE2D) return json;
  json["image"].push_back(sizes.at(flow::kHeight));
  json["pitch"] = sizes.at(flow::kRowPitch);
  return json;
}

Json ArgumentJson(const ArgumentRecord& argument, const LaunchRecord& sample) {
  if (argument.kind == ArgumentKind::kValue) return ValueJson(argument);
  if (argument.kind == ArgumentKind::kLocal) return {{"local", argument.size}};
  if (argument.kind == ArgumentKind::kSampler) {
    return {{"sampler",
             {{"addressing", argument.addressing},
              {"filter", argument.filter},
              {"normalized", argument.is_normalized}}}};
  }
  if (argument.kind != ArgumentKind::kMemory) return nullptr;
  const MemoryRecord& memory = sample.memories.at(argument.memory);
  if (argument.size == memory.bytes && argument.image.empty()) return memory.name;
  Json part = {{"buffer", memory.name}, {"offset", argument.offset}, {"size", argument.size}};
  if (!argument.image.empty()) part.update(ImageJson(argument.image));
  return part;
}

Json StepJson(const std::string& kernel, const LaunchRecord& sample) {
  Json step = {{"kernel", kernel}, {"args", Json::array()}, {"global", sample.global}};
  for (const ArgumentRecord& argument : sample.arguments)
    step["args"].push_back(ArgumentJson(argument, sample));
  if (!sample.local.empty()) step["local"] = sample.local;
  if (std::ranges::any_of(sample.offset, [](uint64_t start) { return start > 0; }))
    step["offset"] = sample.offset;
  return step;
}

// What fits on a line stays on one.
std::string Indented(const Json& json, const std::string& indent) {
  std::string text = JsonLine(json);
  if (!json.is_structured() || indent.size() + text.size() <= kLongestLine) return text;
  text = json.is_object() ? "{" : "[";
  for (const auto& [key, value] : json.items()) {
    text +=
        fmt::format("{}\n{}  {}{}", text.size() > 1 ? "," : "", indent,
                    json.is_object() ? JsonLine(key) + ": " : "", Indented(value, indent + "  "));
  }
  return fmt::format("{}\n{}{}", text, indent, json.is_object() ? '}' : ']');
}

}  // namespace

std::string WorkloadText(const UseRecord& use, const LaunchRecord& sample) {
  Json workload = {{"name", use.kernel}};
  for (const auto& [axis, value] : AxesOf(use, sample)) workload["axes"][axis] = value;
  AddProgram(sample.program, workload);
  workload["buffers"] = Json::object();
  for (const MemoryRecord& memory : sample.memories)
    workload["buffers"][memory.name] = MemoryJson(memory);
  for (size_t i = 0; i < sample.setup.size(); ++i) {
    LaunchRecord earlier = sample.setup[i];
    for (MemoryRecord& memory : earlier.memories) {
      memory.name = fmt::format("setup{}_{}", i + 1, memory.name);
      workload["buffers"][memory.name] = MemoryJson(memory);
    }
    workload["setup"].push_back(StepJson(earlier.kernel, earlier));
  }
  workload["steps"] = Json::array({StepJson(use.kernel, sample)});
  workload["check_types"] = false;
  for (const MemoryRecord& memory : sample.memories) {
    if (!memory.is_checked || !sample.check_fault.empty()) continue;
    workload["check"]["expect"][memory.name] = DataJson(memory.after);
    if (sample.ignores_order) workload["check"]["order"] = "any";
    if (sample.tolerance > 0) workload["check"]["tolerance"]["rel"] = sample.tolerance;
  }
  return Indented(workload, "") + '\n';
}

std::string ReplayKey(LaunchRecord launch) {
  launch.ordinal = 0;
  return WorkloadText({}, launch);
}

std::string WorkloadFileName(const UseRecord& use, const LaunchRecord& sample) {
  static const Pattern kOtherSigns(R"(\W)");
  std::string name = kOtherSigns.RemovedFrom(use.kernel.substr(0, kLongestFileName));
  if (name != use.kernel) name += '-' + HashText(use.kernel);
  for (const auto& [axis, value] : AxesOf(use, sample)) name += fmt::format("-{}-{}", axis, value);
  return name + ".json";
}

}  // namespace clgate
