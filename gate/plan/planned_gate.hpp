#pragma once

#include "gate/plan/recorded_sides.hpp"
#include "gate/suites/device_lock.hpp"
#include "gate/suites/loaded_files.hpp"

namespace clgate {

// What becomes of a case that is identical on both sides.
enum class IdenticalCases { kRunOnce, kNotRun, kTimed };

// The cases with these names, or all others.
struct CaseSet {
  std::set<std::string> names = {};
  bool is_all_others = true;

  bool Holds(const std::string& name) const { return names.contains(name) != is_all_others; }
};

struct PlanOptions {
  bool allow_other_device = false;
  IdenticalCases identical_cases = IdenticalCases::kRunOnce;
  bool fails_fast = false;
  Shard shard = {};
  // The hashes of the two sides' sources. They name the code on any machine, as binaries do not.
  std::optional<BothSides<std::string>> sources = {};
  // A baseline's builds have a gate each, as machines have. These `parts` share the chance of a
  // false alarm evenly, and each judges its own `cases`.
  bool is_of_baseline = false;
  size_t parts = 1;
  CaseSet cases = {};
};

// Makes the plan of a live gate, and holds what measuring it needs on this machine: the two
// suites, their folders, and the device's lock.
class PlannedGate {
 public:
  PlannedGate(Suite base, Suite next, const Policy& policy, const PlanOptions& options);

  const GatePlan& plan() const { return plan_; }
  const BothSides<Side>& sides() const { return sides_; }
  const BothSides<Listing>& listings() const { return listings_; }
  // Of a recorded gate. Either is null where the side has no program to run.
  BothSides<const Suite*> programs() const;
  bool has_equal_hashes() const { return code_[0] == code_[1]; }
  Seconds proof_time() const { return proof_time_; }  // of showing that cases are identical
  LoadedFiles LoadedBy(size_t side) const;            // so far

 private:
  void PlanHeading(const Policy& policy, const PlanOptions& options);
  void PlanCases(const Policy& policy, const PlanOptions& options);
  void FindIdenticalCases(IdenticalCases treatment);

  std::optional<RecordedSides> recorded_;
  BothSides<Listing> listings_;
  BothSides<Side> sides_;
  BothSides<std::string> code_;  // a hash of each suite
  BothSides<TemporaryFolder> program_folders_;
  BothSides<std::optional<FileLog>> logs_;
  std::optional<DeviceLock> lock_;
  GatePlan plan_;
  Seconds proof_time_{0};
};

}  // namespace clgate
