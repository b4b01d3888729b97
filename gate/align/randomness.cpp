#include "gate/align/randomness.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "protocol/hash.hpp"

namespace clgate {
namespace {

using flow::Flow;

constexpr size_t kWordBytes = 4;
// The groups of values are numbered from here, above any size of an upload.
constexpr uint64_t kFirstGroupOfValues = uint64_t{1} << 63U;

std::string NameOfParameter(const UseRecord& use, size_t index) {
  const std::vector<ArgumentRecord>& arguments = FirstOf(use).arguments;
  return index < arguments.size() && !arguments[index].name.empty() ? arguments[index].name
                                                                    : std::to_string(index);
}

// The steps of the launches whose uses are known.
std::vector<size_t> LaunchesByThread(const Flow& flow, const Recording& recording) {
  std::vector<std::pair<uint64_t, size_t>> launches;
  for (size_t i = 0; i < flow.size(); ++i) {
    if (const flow::Step step = flow[i];
        step.kind == flow::Step::Kind::kLaunch && step.use < recording.uses.size())
      launches.emplace_back(step.thread, i);
  }
  std::ranges::sort(launches);
  std::vector<size_t> steps(launches.size());
  std::ranges::transform(launches, steps.begin(), &std::pair<uint64_t, size_t>::second);
  return steps;
}

size_t CountLaunchers(const Flow& flow) {
  std::set<uint64_t> threads;
  for (size_t i = 0; i < flow.size(); ++i) {
    if (const flow::Step step = flow[i]; step.kind == flow::Step::Kind::kLaunch)
      threads.insert(step.thread);
  }
  return threads.size();
}

// What the launches of one run take.
struct Launches {
  uint64_t shapes = 0;  // a sum of hashes, which their order does not change
  // By kernel, parameter and size, in the order of the threads and then of time.
  std::map<std::tuple<std::string, std::string, size_t>, std::vector<std::string_view>> values;

  Launches(const Flow& flow, const Recording& recording) {
    for (const size_t i : LaunchesByThread(flow, recording)) {
      const flow::Step step = flow[i];
      const UseRecord& use = recording.uses[step.use];
      shapes += std::accumulate(step.sizes.begin(), step.sizes.end(), step.program,
                                [](uint64_t hash, uint64_t size) { return Mix(hash + size); });
      for (size_t index = 0; index < step.operands.size(); ++index) {
        const auto& [kind, box, value] = step.operands[index];
        shapes += Mix(box.offset);
        if (kind == flow::Operand::Kind::kValue)
          values[{use.kernel, NameOfParameter(use, index), value.size()}].push_back(value);
      }
    }
  }
};

uint64_t SumOfWords(const std::vector<std::string_view>& values, size_t word) {
  uint64_t sum = 0;
  for (const std::string_view value : values)
    sum += Hash(value.substr(word * kWordBytes, kWordBytes));
  return sum;
}

// The values that two runs always pass in the same launches. A few may have agreed by chance,
// unless the others come from so wide a range that none was drawn twice.
std::set<std::string_view> ConstantsOf(const std::vector<std::string_view>& first,
                                       const std::vector<std::string_view>& second) {
  if (first.size() != second.size()) return {};
  std::set<std::pair<std::string_view, std::string_view>> draws;
  std::set<std::string_view> drawn;
  for (size_t i = 0; i < first.size(); ++i) {
    if (first[i] == second[i]) continue;
    draws.emplace(first[i], second[i]);
    drawn.insert({first[i], second[i]});
  }
  std::set<std::string_view> constants(first.begin(), first.end());
  for (const std::string_view value : drawn) constants.erase(value);
  const auto uses = std::ranges::count_if(
      first, [&](std::string_view value) { return constants.contains(value); });
  const bool is_no_chance = 4 * uses >= std::ssize(first) || drawn.size() == 2 * draws.size();
  return is_no_chance ? constants : std::set<std::string_view>();
}

// Sorts uploads within the order of their threads. By time, those that no launch parts count as one
// moment.
std::vector<size_t> Ordered(const Flow& flow, std::vector<size_t> steps, UploadOrder order,
                            bool by_address) {
  std::map<size_t, std::array<uint64_t, 3>> keys;
  std::map<uint64_t, uint64_t> launches;  // so far, by thread
  for (size_t i = 0; keys.size() < steps.size(); ++i) {
    const flow::Step step = flow[i];
    if (step.kind == flow::Step::Kind::kLaunch) ++launches[step.thread];
    if (i != steps[keys.size()]) continue;
    keys[i] = {step.thread, order == UploadOrder::kByTime ? launches[step.thread] : 0,
               by_address ? step.host : 0};
    if (order == UploadOrder::kByPlace && !by_address)
      keys[i] = {step.thread, step.box().memory, step.box().offset};
  }
  std::ranges::stable_sort(steps, {}, [&](size_t step) { return keys[step]; });
  return steps;
}

// The uploads' ranks in time, in the order that their addresses give. Nothing if one has no
// address.
std::optional<std::vector<size_t>> RanksByAddress(const Flow& flow,
                                                  const std::vector<size_t>& steps,
                                                  UploadOrder order) {
  if (std::ranges::any_of(steps, [&](size_t step) { return flow[step].host == 0; }))
    return std::nullopt;
  std::map<size_t, size_t> ranks;
  for (const size_t step : Ordered(flow, steps, UploadOrder::kByTime, false))
    ranks.emplace(step, ranks.size());
  std::vector<size_t> result = Ordered(flow, steps, order, true);
  for (size_t& step : result) step = ranks[step];
  return result;
}

// The upper half of one has few random bits, so two runs may agree on that.
bool MayBeAddress(std::string_view bytes) {
  return bytes[7] == 0 && bytes[6] == 0 && bytes[5] != 0;
}

std::unordered_map<std::string_view, size_t> CountDigests(const Flow& flow) {
  std::unordered_map<std::string_view, size_t> counts;
  for (size_t i = 0; i < flow.size(); ++i) ++counts[flow[i].digest];
  counts.erase("");
  return counts;
}

}  // namespace

Randomness::Randomness(const Recording& base, const Flow& first, const Flow& second,
                       const Flow& next, UploadOrder order)
    : order_(order) {
  const std::unordered_map<std::string_view, size_t> again =
      CountDigests(second.size() > 0 ? second : first);
  for (const auto& [digest, count] : CountDigests(first)) {
    if (again.contains(digest)) steady_[digest] = again.at(digest) == count;
  }
  if (second.size() == 0) return;
  FindVaryingValues(base, first, second);
  has_same_threads_ = parameters_.empty() || CountLaunchers(first) == CountLaunchers(next);
  std::map<uint64_t, std::vector<size_t>> later = UnsteadyUploads(second);
  std::map<uint64_t, std::vector<size_t>> own = UnsteadyUploads(next);
  bool are_as_many = true;
  for (const auto& [bytes, steps] : UnsteadyUploads(first)) {
    are_as_many &= steps.size() == own[bytes].size();
    const std::optional<std::vector<size_t>> ranks = RanksByAddress(first, steps, order);
    has_addresses_[bytes] = ranks && ranks == RanksByAddress(second, later[bytes], order) &&
                            RanksByAddress(next, own[bytes], order);
    has_doubtful_order_ |= steps.size() > 1;
    if (bytes <= flow::kMostBytesOfStruct && steps.size() == later[bytes].size())
      FindStructs(first, Ordered(first, steps, order, has_addresses_[bytes]), second,
                  Ordered(second, later[bytes], order, has_addresses_[bytes]));
  }
  // With an upload more or less, another order could give one input the rank of another by chance.
  has_doubtful_order_ &= are_as_many;
}

// An upload is taken for a struct if at least half of its words are steady, and for an array if
// not.
void Randomness::FindStructs(const Flow& first, const std::vector<size_t>& steps,
                             const Flow& second, const std::vector<size_t>& later) {
  std::vector<bool> varies;
  const uint64_t bytes = first[steps.front()].box().bytes();
  // The uploads of one size share their words, so that none seems steady by chance.
  for (size_t rank = 0; rank < steps.size(); ++rank) {
    const std::string_view once = first[steps[rank]].content, again = second[later[rank]].content;
    if (once.size() != bytes || again.size() != bytes) return;
    varies.resize((bytes + kWordBytes - 1) / kWordBytes);
    for (size_t at = 0; at < bytes; ++at) {
      if (once[at] != again[at]) varies[at / kWordBytes] = true;
    }
    for (size_t word = 0; (word + 2) * kWordBytes <= bytes; word += 2) {
      if (varies[word] && MayBeAddress(once.substr(word * kWordBytes))) varies[word + 1] = true;
    }
  }
  if (2 * std::ranges::count(varies, true) <= std::ssize(varies)) structs_[bytes] = varies;
}

const std::vector<bool>* Randomness::VaryingWordsOf(const RandomInput& input) const {
  if (input.group >= kFirstGroupOfValues)
    return &parameters_.at(input.group - kFirstGroupOfValues).varying_words;
  return structs_.contains(input.group) ? &structs_.at(input.group) : nullptr;
}

void Randomness::FindVaryingValues(const Recording& base, const Flow& first, const Flow& second) {
  for (const UseRecord& use : base.uses) kernels_.insert(use.kernel);
  const Launches once(first, base);
  Launches again(second, base);
  has_steady_launches_ = once.shapes == again.shapes;
  for (const auto& [key, values] : once.values) {
    const std::vector<std::string_view>& others = again.values[key];
    const auto& [kernel, name, bytes] = key;
    Parameter parameter{kernel, name, bytes};
    for (size_t word = 0; word * kWordBytes < bytes; ++word)
      parameter.varying_words.push_back(SumOfWords(values, word) != SumOfWords(others, word));
    if (std::ranges::count(parameter.varying_words, true) == 0) {
      for (const std::string_view value : values) steady_values_.emplace(name, value);
      continue;
    }
    // The upper half of a random long or double may well have been the same twice.
    if (bytes <= sizeof(double))
      parameter.varying_words.assign(parameter.varying_words.size(), true);
    parameter.constants = ConstantsOf(values, others);
    parameters_.push_back(std::move(parameter));
  }
}

// A kernel that the base lacks, such as a renamed or a fused one, goes by its parameter's name. A
// value that the base passes steadily under that name stays its own.
std::optional<size_t> Randomness::FindParameter(const UseRecord& use, size_t index,
                                                std::string_view value) const {
  const std::string name = NameOfParameter(use, index);
  const bool is_new_kernel = !kernels_.contains(use.kernel);
  if (is_new_kernel && steady_values_.contains({name, value})) return std::nullopt;
  std::optional<size_t> found;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Parameter& known = parameters_[i];
    if (known.name != name || known.bytes != value.size() ||
        (!is_new_kernel && known.kernel != use.kernel))
      continue;
    if (!found || use.kernel.find(known.kernel) != std::string::npos) found = i;
  }
  return found && !parameters_[*found].constants.contains(value) ? found : std::nullopt;
}

std::map<uint64_t, std::vector<size_t>> Randomness::UnsteadyUploads(const Flow& flow) const {
  std::unordered_set<std::string_view> seen;
  std::map<uint64_t, std::vector<size_t>> uploads;
  for (size_t i = 0; i < flow.size(); ++i) {
    const flow::Step step = flow[i];
    const bool is_new = step.digest.empty() || seen.insert(step.digest).second;
    if (step.kind == flow::Step::Kind::kUpload && is_new && !IsSteady(step.digest))
      uploads[step.box().bytes()].push_back(i);
  }
  return uploads;
}

RandomInputs Randomness::InputsOf(const Flow& flow, const Recording& recording) const {
  RandomInputs inputs;
  std::unordered_map<std::string_view, RandomInput> by_digest;
  for (const auto& [bytes, steps] : UnsteadyUploads(flow)) {
    if (!has_addresses_.contains(bytes)) continue;
    for (size_t rank = 0;
         const size_t step : Ordered(flow, steps, order_, has_addresses_.at(bytes)))
      by_digest[flow[step].digest] = inputs[{step, 0}] = {bytes, rank++};
  }
  by_digest.erase("");
  for (size_t i = 0; i < flow.size() && !by_digest.empty(); ++i) {
    if (const flow::Step step = flow[i];
        step.kind == flow::Step::Kind::kUpload && by_digest.contains(step.digest))
      inputs[{i, 0}] = by_digest[step.digest];
  }
  if (parameters_.empty()) return inputs;
  // Each thread has its own series of ranks, so that a further launch shifts no other thread's.
  constexpr size_t kRanksOfThread = size_t{1} << 32U;
  std::vector<size_t> ranks(parameters_.size());
  std::map<size_t, uint64_t> threads;  // the latest of each parameter
  for (const size_t i : LaunchesByThread(flow, recording)) {
    const flow::Step step = flow[i];
    for (size_t index = 0; index < step.operands.size(); ++index) {
      const auto parameter =
          FindParameter(recording.uses[step.use], index, step.operands[index].value);
      if (!parameter) continue;
      size_t& rank = ranks[*parameter];
      uint64_t& thread = threads.try_emplace(*parameter, step.thread).first->second;
      if (std::exchange(thread, step.thread) != step.thread && has_same_threads_)
        rank += kRanksOfThread - rank % kRanksOfThread;
      inputs[{i, index}] = {kFirstGroupOfValues + *parameter, rank++};
    }
  }
  return inputs;
}

std::string Randomness::WithVaryingWords(const RandomInput& input, std::string own,
                                         std::string_view other) const {
  const std::vector<bool>& varies = *VaryingWordsOf(input);
  for (size_t at = 0; at < own.size(); ++at) {
    if (varies[at / kWordBytes]) own[at] = at < other.size() ? other[at] : '\0';
  }
  return own;
}

}  // namespace clgate
