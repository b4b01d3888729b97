// A plain Google Benchmark program with 1,500 cases that take no time, and have long names.

#include <benchmark/benchmark.h>

#include <string>

int main(int argc, char** argv) {
  const auto one_second = [](benchmark::State& state) {
    while (state.KeepRunning()) state.SetIterationTime(1);
  };
  for (int i = 0; i < 1500; ++i) {
    const std::string name = std::string(110, 'k') + "/n:" + std::to_string(i);
    benchmark::RegisterBenchmark(name.c_str(), one_second)->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
