#pragma once

#include <filesystem>
#include <optional>

#include "gate/plan/config.hpp"
#include "gate/suites/suite.hpp"

namespace clgate {

struct SaveOptions {
  std::optional<int> processes;
  std::optional<Filter> filter;      // replaces only its cases, where there is a baseline already
  std::optional<ConfigText> config;  // goes with the figures, so that its acceptances expire
  bool allows_broken = false;        // cases, which checks then pass over
};

// Measures the suite, writes the baseline and keeps the suite beside it. Throws when a case fails,
// unless the options allow that.
void SaveBaseline(Suite suite, const std::filesystem::path& path, const SaveOptions& options);

// The config that a baseline was saved under. Nothing when there is no baseline.
std::optional<ConfigText> SavedConfig(const std::filesystem::path& path);

}  // namespace clgate
