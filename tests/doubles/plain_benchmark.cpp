// A Google Benchmark binary that knows nothing of clgate. Each line of the file PLAIN_TIMES
// (default: ./times) is a case: its name and nanoseconds. A time of 0 fails, -1 hangs and -2
// aborts. With PLAIN_GREETING, it sends that line as a worker would, and does no more.
// PLAIN_GREETS_IF_KEPT limits that to a kept copy.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>

int main(int argc, char** argv) {
  const char* greeting = std::getenv("PLAIN_GREETING");
  if (const char* channel = std::getenv("CLGATE_WORKER_FD");
      channel != nullptr && greeting != nullptr &&
      (std::getenv("PLAIN_GREETS_IF_KEPT") == nullptr || std::strstr(argv[0], ".kept") != nullptr))
    return dprintf(std::stoi(channel), "%s\n", greeting) > 0 ? 0 : 1;
  const char* path = std::getenv("PLAIN_TIMES");
  std::ifstream file(path != nullptr ? path : "times");
  std::string name;
  for (double nanoseconds = 0; file >> name >> nanoseconds;) {
    const auto run = [nanoseconds](benchmark::State& state) {
      if (nanoseconds == 0) state.SkipWithError("told to fail");
      if (nanoseconds == -2) std::abort();
      if (nanoseconds < 0) std::this_thread::sleep_for(std::chrono::hours(1));
      while (state.KeepRunning()) state.SetIterationTime(nanoseconds / 1e9);
    };
    benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Iterations(1);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
