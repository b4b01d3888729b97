#pragma once

#include "gate/align/dataflow.hpp"
#include "gate/recording/replays.hpp"
#include "io/file.hpp"

namespace clgate {

// What a replay changes in the data.
struct ReplayInputs {
  uint8_t unwritten_byte = 0;  // what new memory holds
  int nudge = 0;               // the way in which all floating-point inputs are nudged, if any
};

// Runs one side's logged commands again, without its program, and on the base's random inputs.
class CommandsReplay {
 public:
  CommandsReplay(const Dataflow& side, const Dataflow& base, const Randomness& randomness,
                 const StartReplays& start_replays, ReplayInputs inputs = {});

  // Why it could not be done, or "".
  const std::string& fault() const { return fault_; }
  // The side's downloads, with the data that they have now. They live as long as this object.
  const std::vector<Download>& downloads() const { return downloads_; }

 private:
  TemporaryFolder folder_;
  flow::Flow result_;
  std::string fault_;
  std::vector<Download> downloads_;
};

struct DownloadNoise {
  RoundingNoise rounding, chaos;
};

// By step, how far rounding moves each of the base's downloads. Empty where no replay can be had.
std::map<size_t, DownloadNoise> NoiseOfDownloads(const Dataflow& base, const Randomness& randomness,
                                                 const StartReplays& start_replays);

}  // namespace clgate
