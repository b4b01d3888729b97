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

// What has differed between the base's two runs. With only one run, nothing has.
class Randomness {
 public:
  Randomness(const Recording& base, const flow::Flow& first, const flow::Flow& second);

  // Whether both runs have transferred this data.
  bool IsSteady(std::string_view digest) const { return steady_.contains(digest); }
  // Whether both have made the same launches, apart from their order and their values.
  bool has_steady_launches() const { return has_steady_launches_; }

  // Of the base's first run, or of the new side. Data that a run has downloaded is no input.
  RandomInputs InputsOf(const flow::Flow& flow, const Recording& recording) const;
  // `own` with the words of `other` that vary. The rest of a struct may be the very edit.
  std::string WithVaryingWords(uint64_t group, std::string own, std::string_view other) const;

 private:
  struct Parameter {
    std::string kernel, name;
    std::vector<bool> varying_words;
    size_t bytes;
  };

  void FindVaryingValues(const Recording& base, const flow::Flow& first, const flow::Flow& second);
  std::optional<size_t> FindParameter(const UseRecord& use, size_t index, size_t bytes) const;
  // The steps of the uploads that are not steady, by size, in the order of threads and time.
  std::map<uint64_t, std::vector<size_t>> UnsteadyUploads(const flow::Flow& flow) const;

  std::unordered_set<std::string_view> steady_;
  bool has_steady_launches_ = true;
  std::set<std::string> kernels_;  // of the base
  std::vector<Parameter> parameters_;
  // For each size of random uploads, whether their host addresses have one order in both runs. That
  // order then tells them apart, since it stays when uploads are reordered or their sources
  // swapped.
  std::map<uint64_t, bool> goes_by_address_;
};

}  // namespace clgate
