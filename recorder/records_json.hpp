#pragma once

#include <nlohmann/json.hpp>

#include "recorder/records.hpp"

namespace clgate::recorder {

// NOLINTBEGIN: the library's macros.
NLOHMANN_JSON_SERIALIZE_ENUM(ArgumentKind, {{ArgumentKind::kUnset, "unset"},
                                            {ArgumentKind::kNull, "null"},
                                            {ArgumentKind::kMemory, "memory"},
                                            {ArgumentKind::kLocal, "local"},
                                            {ArgumentKind::kValue, "value"},
                                            {ArgumentKind::kSampler, "sampler"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SourceRecord, file, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProgramRecord, id, form, files, options, is_linked)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(MemoryRecord, bytes, place, image, format, kind,
                                                type, before, after, name, values, is_read_only,
                                                is_checked, starts_poisoned, data_varies,
                                                size_varies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ArgumentRecord, kind, memory, offset, size, value,
                                                addressing, filter, is_normalized, image, name,
                                                type, varies, second_value)
// A stored index calls the reason "obstacle".
#define CLGATE_LAUNCH_MEMBERS(each)                                                            \
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(                                                    \
      each, ordinal, program, global, local, offset, arguments, memories, weight, replayed_ns, \
      ignores_order, tolerance, check_fault, shape_varies, uses_atomics, is_only_new,          \
      is_replay_wrong, has_variables, setup, kernel))
inline void to_json(nlohmann::json& nlohmann_json_j, const LaunchRecord& nlohmann_json_t) {
  CLGATE_LAUNCH_MEMBERS(NLOHMANN_JSON_TO)
  nlohmann_json_j["obstacle"] = nlohmann_json_t.not_replayable_reason;
}
inline void from_json(const nlohmann::json& nlohmann_json_j, LaunchRecord& nlohmann_json_t) {
  const LaunchRecord nlohmann_json_default_obj;
  CLGATE_LAUNCH_MEMBERS(NLOHMANN_JSON_FROM_WITH_DEFAULT)
  nlohmann_json_t.not_replayable_reason = nlohmann_json_j.value("obstacle", "");
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(UseRecord, kernel, device, size_class, thread,
                                                started, samples, number, launches, device_ns,
                                                is_unordered, second_launches, calls,
                                                device_address)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FlowRecord, file, uses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(OutputRecord, words, files)
// NOLINTEND

}  // namespace clgate::recorder
