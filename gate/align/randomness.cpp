#include "gate/align/randomness.hpp"

#include <algorithm>
#include <numeric>

#include "protocol/hash.hpp"

namespace clgate {
namespace {

using flow::Flow;
using flow::Step;

constexpr size_t kWordBytes = 4;
// The groups of values are numbered from here, above any size of an upload.
constexpr uint64_t kFirstGroupOfValues = uint64_t{1} << 63U;

std::string NameOfParameter(const UseRecord& use, size_t index) {
  const std::vector<ArgumentRecord>& arguments = FirstOf(use).arguments;
  return index < arguments.size() && !arguments[index].name.empty() ? arguments[index].name
                                                                    : std::to_string(index);
}

// Sums of hashes, which the order of the launches does not change.
struct LaunchSums {
  uint64_t sizes = 0;
  std::map<std::tuple<std::string, std::string, size_t>, std::vector<uint64_t>>
      words;  // by kernel, parameter and size

  LaunchSums(const Flow& flow, const Recording& recording) {
    for (size_t i = 0; i < flow.size(); ++i) {
      const Step step = flow[i];
      if (step.kind != Step::Kind::kLaunch) continue;
      sizes += std::accumulate(step.sizes.begin(), step.sizes.end(), step.program,
                               [](uint64_t hash, uint64_t size) { return Mix(hash + size); });
      for (size_t index = 0; step.use < recording.uses.size() && index < step.operands.size();
           ++index) {
        const auto& [kind, box, value] = step.operands[index];
        sizes += Mix(box.offset);
        if (kind != flow::Operand::Kind::kValue) continue;
        const UseRecord& use = recording.uses[step.use];
        std::vector<uint64_t>& sums =
            words[{use.kernel, NameOfParameter(use, index), value.size()}];
        sums.resize((value.size() + kWordBytes - 1) / kWordBytes);
        for (size_t word = 0; word < sums.size(); ++word)
          sums[word] += Hash(value.substr(word * kWordBytes, kWordBytes));
      }
    }
  }
};

// The places of `steps` in the order of their threads and host addresses.
std::vector<size_t> OrderByAddress(const Flow& flow, const std::vector<size_t>& steps) {
  std::vector<std::tuple<uint64_t, uint64_t, size_t>> keys;
  keys.reserve(steps.size());
  for (const size_t step : steps)
    keys.emplace_back(flow[step].thread, flow[step].host, keys.size());
  std::ranges::sort(keys);
  std::vector<size_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const auto& key) { return std::get<2>(key); });
  return order;
}

}  // namespace

Randomness::Randomness(const Recording& base, const Flow& first, const Flow& second) {
  std::unordered_set<std::string_view> again;
  for (size_t i = 0; i < second.size(); ++i) again.insert(second[i].digest);
  for (size_t i = 0; i < first.size(); ++i) {
    const std::string_view digest = first[i].digest;
    if (!digest.empty() && (second.size() == 0 || again.contains(digest))) steady_.insert(digest);
  }
  if (second.size() == 0) return;
  FindVaryingValues(base, first, second);
  std::map<uint64_t, std::vector<size_t>> later = UnsteadyUploads(second);
  for (const auto& [bytes, steps] : UnsteadyUploads(first))
    goes_by_address_[bytes] = OrderByAddress(first, steps) == OrderByAddress(second, later[bytes]);
}

void Randomness::FindVaryingValues(const Recording& base, const Flow& first, const Flow& second) {
  for (const UseRecord& use : base.uses) kernels_.insert(use.kernel);
  const LaunchSums once(first, base);
  LaunchSums again(second, base);
  has_steady_launches_ = once.sizes == again.sizes;
  for (const auto& [key, sums] : once.words) {
    std::vector<uint64_t>& others = again.words[key];
    if (sums == others) continue;
    others.resize(sums.size());
    const auto& [kernel, name, bytes] = key;
    Parameter& parameter = parameters_.emplace_back(Parameter{kernel, name, {}, bytes});
    // The upper half of a random long or double may well have been the same twice.
    for (size_t word = 0; word < sums.size(); ++word)
      parameter.varying_words.push_back(bytes <= sizeof(double) || sums[word] != others[word]);
  }
}

std::optional<size_t> Randomness::FindParameter(const UseRecord& use, size_t index,
                                                size_t bytes) const {
  if (parameters_.empty()) return std::nullopt;
  const std::string name = NameOfParameter(use, index);
  std::optional<size_t> found;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& known = parameters_[i];
    if (known.name != name || known.bytes != bytes) continue;
    if (known.kernel == use.kernel) return i;
    // A renamed or fused kernel takes over the parameter of that name.
    if (!found && !kernels_.contains(use.kernel)) found = i;
  }
  return found;
}

std::map<uint64_t, std::vector<size_t>> Randomness::UnsteadyUploads(const Flow& flow) const {
  std::unordered_set<std::string_view> downloaded;
  std::map<uint64_t, std::vector<size_t>> uploads;
  for (size_t i = 0; i < flow.size(); ++i) {
    const Step step = flow[i];
    if (step.is_download() && !step.digest.empty()) downloaded.insert(step.digest);
    if (step.kind == Step::Kind::kUpload && !IsSteady(step.digest) &&
        !downloaded.contains(step.digest))
      uploads[step.box().bytes()].push_back(i);
  }
  for (auto& [bytes, steps] : uploads)
    std::ranges::stable_sort(steps, {}, [&](size_t step) { return flow[step].thread; });
  return uploads;
}

RandomInputs Randomness::InputsOf(const Flow& flow, const Recording& recording) const {
  RandomInputs inputs;
  for (const auto& [bytes, steps] : UnsteadyUploads(flow)) {
    if (!goes_by_address_.contains(bytes)) continue;
    const std::vector<size_t> order = OrderByAddress(flow, steps);
    for (size_t rank = 0; rank < steps.size(); ++rank)
      inputs[{steps[goes_by_address_.at(bytes) ? order[rank] : rank], 0}] = {bytes, rank};
  }
  std::map<size_t, std::set<std::tuple<uint64_t, size_t, size_t>>>
      values;  // thread, step and operand
  for (size_t i = 0; i < flow.size() && !parameters_.empty(); ++i) {
    const Step step = flow[i];
    if (step.kind != Step::Kind::kLaunch || step.use >= recording.uses.size()) continue;
    for (size_t index = 0; index < step.operands.size(); ++index) {
      if (const auto parameter =
              FindParameter(recording.uses[step.use], index, step.operands[index].value.size()))
        values[*parameter].emplace(step.thread, i, index);
    }
  }
  for (const auto& [parameter, places] : values) {
    size_t rank = 0;
    for (const auto& [thread, step, index] : places)
      inputs[{step, index}] = {kFirstGroupOfValues + parameter, rank++};
  }
  return inputs;
}

std::string Randomness::WithVaryingWords(uint64_t group, std::string own,
                                         std::string_view other) const {
  const std::vector<bool>& varies = parameters_.at(group - kFirstGroupOfValues).varying_words;
  for (size_t at = 0; at < own.size(); ++at) {
    if (varies[at / kWordBytes]) own[at] = at < other.size() ? other[at] : '\0';
  }
  return own;
}

}  // namespace clgate
