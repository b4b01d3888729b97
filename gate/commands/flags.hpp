#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgate {

// The command line, parsed. Each command reads the flags that it declares in main.cpp.
struct Flags {
  std::vector<std::string> words;            // as typed, up to `--`
  std::vector<std::string> suite_arguments;  // after `--`

  // The two sides: files, suites or revisions. A command with one suite has it in `next`.
  std::string base;
  std::string next;
  std::vector<std::string> files;  // of verdicts or results

  std::optional<std::string> threshold;
  std::vector<std::string> metrics;
  std::optional<std::string> filter;
  std::string config;
  std::string base_config;
  std::string undecided = "fail";
  bool allow_other_device = false;
  std::vector<std::string> families;

  std::string out;
  std::string json;
  std::string markdown;
  std::string junit;
  std::string html;
  std::string csv;

  std::optional<int> processes;
  int trials = 5;
  size_t expected_verdicts = 0;
  std::string budget = "5m";
  bool no_pin = false;
  std::string shard = "1/1";
  std::vector<std::string> base_environment;
  std::vector<std::string> new_environment;

  std::string base_revision;
  std::string build;
  std::string suite;

  std::string baselines = "results/baselines";
  std::optional<std::string> machine;
  bool stored_only = false;
  bool save_if_missing = false;

  std::string history = "results/history";
  std::optional<std::string> commit;
  std::optional<std::string> date;
};

}  // namespace clgate
