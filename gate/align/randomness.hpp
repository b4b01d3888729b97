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

// Two ways to tell which random uploads of one size go together. The first suits an edit that
// allocates in another way, and the second one that reorders independent work. Both go by the
// addresses in the host where they can, since those show two sources that are swapped.
enum class UploadOrder { kByTime, kByPlace };

// What has differed between the base's two runs. With only one run, nothing has.
class Randomness {
 public:
  Randomness(const Recording& base, const flow::Flow& first, const flow::Flow& second,
             const flow::Flow& next, UploadOrder order);

  // Whether both runs have transferred this data, and whether one did so more often.
  bool IsSteady(std::string_view digest) const { return steady_.contains(digest); }
  bool HasVaryingCount(std::string_view digest) const {
    return IsSteady(digest) && !steady_.at(digest);
  }
  // Whether both have made the same launches, apart from their order and their values.
  bool has_steady_launches() const { return has_steady_launches_; }
  // Whether the other UploadOrder could pair other uploads.
  bool has_doubtful_order() const { return has_doubtful_order_; }

  // Of any run. Data that it has downloaded is no input.
  RandomInputs InputsOf(const flow::Flow& flow, const Recording& recording) const;
  // Whether some of its words may be steady. In a struct, those may be the very edit.
  bool HasSteadyWords(const RandomInput& input) const { return VaryingWordsOf(input) != nullptr; }
  // For such an input, `own` with the words of `other` that vary.
  std::string WithVaryingWords(const RandomInput& input, std::string own,
                               std::string_view other) const;
  std::string SteadyPartOf(const RandomInput& input, std::string_view own) const {
    return HasSteadyWords(input) ? WithVaryingWords(input, std::string(own), "") : "";
  }

 private:
  struct Parameter {
    std::string kernel, name;
    size_t bytes;
    std::vector<bool> varying_words = {};
    std::set<std::string_view> constants = {};  // that other launches pass for it
  };

  void FindVaryingValues(const Recording& base, const flow::Flow& first, const flow::Flow& second);
  void FindStructs(const flow::Flow& first, const std::vector<size_t>& steps,
                   const flow::Flow& second, const std::vector<size_t>& later);
  const std::vector<bool>* VaryingWordsOf(const RandomInput& input) const;
  std::optional<size_t> FindParameter(const UseRecord& use, size_t index,
                                      std::string_view value) const;
  // By size, the first step that uploads each piece of data that is not steady.
  std::map<uint64_t, std::vector<size_t>> UnsteadyUploads(const flow::Flow& flow) const;

  std::unordered_map<std::string_view, bool> steady_;  // whether its count is steady too
  bool has_steady_launches_ = true, has_doubtful_order_ = false;
  std::set<std::string> kernels_;                                     // of the base
  std::set<std::pair<std::string, std::string_view>> steady_values_;  // by parameter
  std::vector<Parameter> parameters_;
  std::map<uint64_t, std::vector<bool>> structs_;  // by the size of small uploads, what varies
  UploadOrder order_;
  bool has_same_threads_ = true;  // as many launch kernels on both sides
  // By the size of random uploads: whether all have addresses, with one order in the two runs.
  std::map<uint64_t, bool> has_addresses_;
};

}  // namespace clgate
