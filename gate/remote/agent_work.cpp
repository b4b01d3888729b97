#include "gate/remote/agent_work.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include "gate/live/local_gate.hpp"
#include "gate/measure/measurement.hpp"
#include "gate/preload/file_log.hpp"
#include "gate/remote/arrived_suites.hpp"
#include "gate/remote/messages.hpp"
#include "gate/remote/mirror.hpp"
#include "gate/remote/used_files.hpp"
#include "gate/suites/preload.hpp"
#include "protocol/variables.hpp"

namespace clgate::remote {
namespace {

namespace fs = std::filesystem;

void SetVariables(const Environment& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
}

void SetStandardInput(const std::string& bytes) {
  const Descriptor file = Descriptor::OfUnnamedFile();
  WriteAll(file.number(), bytes);
  lseek(file.number(), 0, SEEK_SET);
  dup2(file.number(), STDIN_FILENO);
}

// Within a gate, the next request follows at once. Other gates must not wait for ever behind a link
// that has fallen silent.
bool IsReadableSoon(int descriptor) {
  constexpr std::chrono::milliseconds kLongestPause = std::chrono::minutes(5);
  pollfd watched{descriptor, POLLIN, 0};
  return poll(&watched, 1, kLongestPause.count()) != 0;
}

FileBytes FilesIn(const fs::path& folder) {
  FileBytes files;
  if (folder.empty()) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = ReadFile(entry);
  }
  return files;
}

class Agent {
 public:
  explicit Agent(const AgentHome& home) : home_(home) {}

  bool holds_device() const { return gate_ != nullptr; }

  // Nothing for a message that has no reply.
  std::optional<Frame> Take(const Frame& frame) {
    if (frame.kind != FrameKind::kMessage) throw wire::Garbled();
    return std::visit([this](const auto& message) { return Answer(message); },
                      wire::Decode<Message>(frame.payload));
  }

 private:
  struct OpenedGate {
    BothSides<Suite> suites;
    GateOptions options;
    TemporaryFolder kept = {}, traces = {};
    std::unique_ptr<MeasuredGate> rounds = {};
  };

  template <typename Asked>
  std::optional<Frame> Answer(const Asked& message) {
    if constexpr (requires { typename Asked::Reply; }) {
      return Try(message);
    } else {
      Do(message);
      return std::nullopt;
    }
  }

  std::optional<Frame> Answer(const Offer& offer) {
    return Frame{FrameKind::kReply, wire::Encode(Do(offer))};
  }

  // A failure of such a request ends the gate, and not the agent.
  template <typename Request>
  Frame Try(const Request& request) {
    Frame reply{FrameKind::kReply};
    try {
      reply.payload = wire::Encode<typename Request::Reply>(Do(request));
    } catch (const std::exception& error) {
      reply = {FrameKind::kFailure, wire::Encode(FailureOf(error))};
      gate_.reset();
    }
    return is_input_a_stand_in_ && !InputReadSoFar().empty() ? Frame{FrameKind::kInputWanted}
                                                             : reply;
  }

  void Do(const Settings& settings) {
    SetVariables(settings.environment);
    CreateFolder(settings.folder);
    fs::current_path(settings.folder);
    mirror_.emplace(ChunkCache(home_.cache(), settings.most_cached_bytes));
    is_input_a_stand_in_ = settings.may_have_input;
    if (is_input_a_stand_in_) SetStandardInput("\n");
  }

  void Do(const Input& input) {
    gate_.reset();
    suites_.ForgetRecordings();
    SetStandardInput(input.bytes);
    is_input_a_stand_in_ = false;
  }

  void Do(const ChunkBytes& chunk) { mirror_.value().Add(chunk.name, chunk.bytes); }

  Offer::Reply Do(const Offer& offer) {
    for (const fs::path& folder : offer.folders) CreateFolder(folder);
    for (const auto& [link, target] : offer.links) {
      if (!fs::is_symlink(link)) fs::create_symlink(target, link);
    }
    if (offer.has_absolute_paths) {
      // As for a kept suite, a file that has a copy below the root is read from there. No relative
      // path leads on from /dev/null, so those stay as they are.
      Suite any{.program = {},
                .environment = {{worker::kFileRootVariable, home_.root()},
                                {file_log::kKeptFolderVariable, "/dev/null"}}};
      PreloadFileLog(any);
      SetVariables(any.environment);
    }
    return mirror_.value().Begin(offer.files);
  }

  Listed Do(const ListSuite& request) {
    const Listing listing = Listing::Of(suites_.Prepared(request.suite));
    return {listing.protocol, listing.is_worker, JsonLine(*listing.document), listing.workloads,
            listing.inputs};
  }

  MeasureSuite::Reply Do(const MeasureSuite& request) {
    const Suite suite = suites_.Prepared(request.suite);
    const auto [document, loaded] = MeasureAndLog(suite, request.processes, request.filter);
    return {JsonLine(document), FilesUsedBy(suite, loaded, home_.root())};
  }

  Tuning Do(const RaceSuite& request) {
    return Race(suites_.Prepared(request.suite), request.options);
  }

  GatePlan Do(const OpenGate& request) {
    gate_ = std::make_unique<OpenedGate>();
    auto& [suites, options, kept, traces, rounds] = *gate_;
    suites = {suites_.Prepared(request.suites[0]), suites_.Prepared(request.suites[1])};
    suites_.ForgetRecordings();
    options = request.options;
    if (!options.keep.empty()) options.keep = kept.path();
    if (!options.trace.empty()) options.trace = traces.path();
    rounds = OpenLocalGate(suites[0], suites[1], request.policy, options);
    return rounds->plan();
  }

  Round Do(const MeasureRound& request) {
    const std::vector<Pairing>& planned = rounds().plan().cases;
    std::vector<const Pairing*> cases(request.cases.size());
    std::ranges::transform(request.cases, cases.begin(),
                           [&](size_t place) { return &planned.at(place); });
    Round round;
    try {
      round.is_within_budget =
          rounds().MeasureRound(cases, [&](const Pairing& pairing, const CaseRound& found) {
            round.cases.emplace_back(&pairing - planned.data(), found);
          });
    } catch (const std::runtime_error& error) {
      round.failure = FailureOf(error);
    }
    return round;
  }

  EndRounds::Reply Do(const EndRounds& request) {
    EndRounds::Reply reply{rounds().EndRounds(), {}};
    for (const size_t side : {0U, 1U}) {
      const LoadedFiles loaded = std::exchange(reply.first.loaded.at(side), {});
      reply.second.at(side) = FilesUsedBy(gate_->suites.at(side), loaded, home_.root());
      if (gate_->options.is_of_baseline && side == 0)
        reply.second[0].loaded.far_library_hashes = loaded.LibraryHashes();
    }
    if (!request.will_explain) gate_.reset();
    return reply;
  }

  Explanation Do(const ExplainVerdict& request) {
    Findings bare = request.verdict;
    bare.notes.clear();
    Judgement judged{Verdict(std::move(bare))};
    judged.record.evidence = request.evidence;
    const Verdict verdict = rounds().Explain(judged);
    Explanation said{{},
                     verdict->notes,
                     verdict->timelines,
                     FilesIn(gate_->options.keep),
                     FilesIn(gate_->options.trace)};
    for (const CaseVerdict& row : verdict->cases) said.causes.push_back(row.comments.why);
    gate_.reset();
    return said;
  }

  MeasuredGate& rounds() {
    if (!gate_) throw wire::Garbled();
    return *gate_->rounds;
  }

  const AgentHome& home_;
  std::optional<Mirror> mirror_;
  bool is_input_a_stand_in_ = false;
  ArrivedSuites suites_{home_};
  std::unique_ptr<OpenedGate> gate_;
};

}  // namespace

void Serve(const AgentHome& home, int requests, int replies) {
  try {
    WriteAll(replies, BytesOf({FrameKind::kReply, wire::Encode(Welcome{home.root()})}));
    Agent agent(home);
    FrameParser parser;
    for (std::optional<std::string> bytes; (!agent.holds_device() || IsReadableSoon(requests)) &&
                                           (bytes = ReadSome(requests)) != "";) {
      parser.Add(bytes.value_or(""));
      while (const std::optional<Frame> request = parser.Next()) {
        const std::optional<Frame> reply = agent.Take(*request);
        if (!reply) continue;
        WriteAll(replies, BytesOf({FrameKind::kAbsent, wire::Encode(home.TakeAbsentFiles())}) +
                              BytesOf(*reply));
      }
    }
  } catch (const std::exception& error) {
    WriteAll(replies, BytesOf({FrameKind::kLastWords, wire::Encode(std::string(error.what()))}));
  }
}

}  // namespace clgate::remote
