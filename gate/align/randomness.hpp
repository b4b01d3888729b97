#pragma once

#include <optional>
#include <set>

#include "gate/recording/recording.hpp"

namespace clgate {

// An upload or a kernel's value that may differ in every run.
struct RandomInput {
  uint64_t group;  // the uploads of one size, or the values of one parameter
  size_t rank;     // within its group. Inputs of two runs go together if they share both.
  bool operator<(const RandomInput& other) const {
    return std::tie(group, rank) < std::tie(other.group, other.rank);
  }
};

// By step and operand.
using RandomInputs = std::map<std::pair<size_t, size_t>, RandomInput>;

// What ranks random uploads of one size. Their addresses in the host are best, since those stay
// when uploads are reordered or their sources swapped. A map has no such address.
enum class UploadOrder { kByAddress, kByTime, kByTarget };

// What has differed between the base's two runs. With only one run, nothing has.
class Randomness {
 public:
  // `otherwise` ranks the uploads whose addresses, in the base or in `next`, cannot.
  Randomness(const Recording& base, const flow::Flow& first, const flow::Flow& second,
             const flow::Flow& next, UploadOrder otherwise);

  // Whether both runs have transferred this data, and whether one did so more often.
  bool IsSteady(std::string_view digest) const { return steady_.contains(digest); }
  bool HasVaryingCount(std::string_view digest) const {
    return IsSteady(digest) && !steady_.at(digest);
  }
  // Whether both have made the same launches, apart from their order and their values.
  bool has_steady_launches() const { return has_steady_launches_; }
  bool has_doubtful_order() const { return has_doubtful_order_; }

  // Of any run. Data that it has downloaded is no input.
  RandomInputs InputsOf(const flow::Flow& flow, const Recording& recording) const;
  // `own` with the words of `other` that vary. The rest of a struct may be the very edit.
  std::string WithVaryingWords(uint64_t group, std::string own, std::string_view other) const;

 private:
  struct Parameter {
    std::string kernel, name;
    size_t bytes;
    std::vector<bool> varying_words = {};
    std::set<std::string_view> constants = {};  // that other launches pass for it
  };

  void FindVaryingValues(const Recording& base, const flow::Flow& first, const flow::Flow& second);
  std::optional<size_t> FindParameter(const UseRecord& use, size_t index,
                                      std::string_view value) const;
  // By size, the first step that uploads each piece of data that is not steady.
  std::map<uint64_t, std::vector<size_t>> UnsteadyUploads(const flow::Flow& flow) const;

  std::unordered_map<std::string_view, bool> steady_;  // whether its count is steady too
  bool has_steady_launches_ = true, has_doubtful_order_ = false;
  std::set<std::string> kernels_;                                     // of the base
  std::set<std::pair<std::string, std::string_view>> steady_values_;  // by parameter
  std::vector<Parameter> parameters_;
  std::map<uint64_t, UploadOrder> orders_;  // by the size of random uploads
};

}  // namespace clgate
