#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/model/printed_figure.hpp"
#include "gate/suites/child.hpp"
#include "protocol/messages.hpp"

namespace clgate {

struct RecordOptions {
  uint64_t most_bytes = uint64_t{4} << 30U;
  Seconds timeout = std::chrono::minutes(5);
  bool runs_twice = false;      // as a base does, to learn what varies between runs
  bool keeps_transfers = true;  // their data, and not only its digest
  bool shares_streams = false;  // the program has our standard input, output and error
  bool foretells_gate = false;  // its first run tells the user how long the gate will take
  std::string prepare = {};     // a shell command that goes before each run
  std::vector<PrintedFigure> figures = {};
};

// When a build ran, by the clock that stamps files.
struct BuildPeriod {
  std::chrono::nanoseconds start, end;
};

class OtherMachine;
struct Listing;
struct Replayed;

// A Google Benchmark binary, workload files and the clgate-bench that runs them, or a program that
// is to be recorded; and how to start it.
struct Suite {
  std::filesystem::path program;
  std::vector<std::string> arguments = {};
  Environment environment = {};
  std::filesystem::path folder = ".";                 // to run in
  std::vector<std::filesystem::path> workloads = {};  // files, or folders of them

  // Recorded() turns a suite with the first into one with the second.
  std::optional<RecordOptions> record = {};
  std::shared_ptr<const Replayed> replayed = {};
  // For a recording that a baseline has kept, the copy of its program.
  std::shared_ptr<const Suite> kept_program = {};
  bool samples_briefly = true;            // in whole runs; not beside a baseline that did not
  worker::Start start = {};               // for its processes, unless it is to be recorded
  std::optional<BuildPeriod> build = {};  // where clgate has built it

  // Where it runs, if not here. A program is then recorded there, so it keeps its `record`.
  std::shared_ptr<OtherMachine> machine = {};
  // Files and folders that go there with it, beyond those that it names.
  std::vector<std::filesystem::path> sent = {};
  // On that machine, which has no git to ask: where its project starts, and the files that came.
  std::filesystem::path project_root = {};
  std::set<std::filesystem::path> project_files = {};

  // What it and its copies have answered since it was found, by the command that asked.
  using Listings = std::map<std::string, std::shared_ptr<const Listing>>;
  std::shared_ptr<Listings> listings = std::make_shared<Listings>();

  static bool NamesWorkloads(const std::filesystem::path& name);

  // Looks for a bare program name in the current folder, then on the PATH. Throws UsageError.
  static Suite Find(const std::string& name, std::vector<std::string> arguments);

  // The same for one whose `program` is still such a name. It keeps all else.
  Suite Found() const;

  // As its processes will see it; "" for none.
  std::string Variable(const char* name) const;

  // For a variable whose entries are parted by colons.
  void PrependToList(const char* name, const std::string& entry);

  // A later flag outranks an earlier one, so `defaults` yield to the user's and `overrides` do not.
  ChildCommand With(std::vector<std::string> defaults,
                    const std::vector<std::string>& overrides) const;

  // Throws a UsageError if the suite's exit code says so, and otherwise an Error.
  [[noreturn]] void Fail(const Ending& ending, const PrivateText& log) const;
  std::string NoBenchmarkText() const;
};

}  // namespace clgate
