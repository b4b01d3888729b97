#pragma once

// The counters that clgate gives a row. docs/formats.md defines them.
namespace clgate::counters {

inline constexpr const char* kMean = "real_time";
inline constexpr const char* kMedian = "median_ns";
inline constexpr const char* kMin = "min_ns";
inline constexpr const char* kP90 = "p90_ns";
inline constexpr const char* kKernel = "kernel_ns";
inline constexpr const char* kTransfer = "transfer_ns";
inline constexpr const char* kQueue = "queue_ns";
inline constexpr const char* kWall = "wall_ns";
inline constexpr const char* kTick = "tick_ns";
inline constexpr const char* kBytesRate = "bytes_per_second";
inline constexpr const char* kItemsRate = "items_per_second";
inline constexpr const char* kFlopsRate = "flops_per_second";

inline constexpr const char* kClock = "clock_mhz";

// These are dear, and measured only on request.
inline constexpr const char* kBuild = "build_ns";
inline constexpr const char* kEnergy = "energy_joules";

// The time of a whole program, and the work-items that it has launched in that run.
inline constexpr const char* kProgram = "program_ns";
inline constexpr const char* kWorkItems = "work_items";
// A number that a program prints. One whose direction is unknown has both.
inline constexpr const char* kPrintedLower = "printed_lower";
inline constexpr const char* kPrintedHigher = "printed_higher";
// How many of a program's launches a replayed one stands for.
inline constexpr const char* kWeight = "launch_weight";

// The one figure of a recorded program's count.
inline constexpr const char* kTotalBytes = "total_bytes";
inline constexpr const char* kTotalCount = "total_count";
inline constexpr const char* kSecondRun = "second_run";  // where that gave another
// Where several threads allocate, the highest peak of memory that any order of them could give.
inline constexpr const char* kThreadPeaks = "thread_peaks";

}  // namespace clgate::counters
