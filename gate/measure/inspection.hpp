#pragma once

#include "gate/judge/why.hpp"
#include "gate/suites/worker_pair.hpp"

namespace clgate {

// Prepares cases once more on both sides, to see their code.
class Inspector {
 public:
  explicit Inspector(BothSides<Side> sides);

  // Adds what that shows. The sources, logs and binaries go into base/ and new/ in `folder`.
  void Inspect(const Pairing& pairing, const std::filesystem::path& folder, CaseEvidence& evidence);

 private:
  // What PoCL has said and made in a build with an empty cache.
  struct ColdBuild {
    std::filesystem::path folder;
    BothSides<std::string> remarks = {};
    BothSides<std::map<std::string, uint64_t>> code_bytes = {};  // by kernel
  };

  ColdBuild BuildCold(const Pairing& pairing, const std::filesystem::path& folder) const;

  BothSides<Side> sides_;
  std::optional<WorkerPair> workers_;
  std::map<std::string, ColdBuild> cold_builds_;  // cases that have the same code share one
};

}  // namespace clgate
