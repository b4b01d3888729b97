#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gate/judge/source_change.hpp"
#include "gate/model/verdict.hpp"
#include "protocol/kernel_facts.hpp"

namespace clgate {

// All that is known of one side of a case.
struct SideEvidence {
  std::vector<KernelFacts> kernels = {};
  std::map<std::string, double> kernel_ns = {};  // by name
  // These come only from an inspection.
  bool is_inspected = false;
  std::map<std::string, std::string> sources = {};  // by kernel, with #line marks
  FindOrigin find_origin = {};                      // for a recorded program
  std::optional<size_t> scalar_loops = {};  // that the compiler has tried to vectorise, in vain
  std::string vectorizer_remark = {};       // why, for the first that has a reason
};

struct CaseEvidence {
  SideEvidence base, next;
};

// Never empty. `setup_changes` are sentences on how the two sides' drivers differ.
std::vector<Cause> WhySlower(CaseEvidence evidence, const std::string& metric,
                             const std::vector<std::string>& setup_changes);

// What has changed for the worse between the kernels of two runs, most telling first.
std::vector<Cause> KernelChanges(const std::vector<KernelFacts>& before,
                                 const std::vector<KernelFacts>& after);

}  // namespace clgate
