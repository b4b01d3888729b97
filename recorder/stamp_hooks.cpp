// The hooks of a timed run. They note when the program's work starts and ends, and how much of it
// there is. A command takes no lock and no event, and only a wait reads the clock.

#include <atomic>
#include <memory>
#include <thread>

#include "recorder/calls.hpp"
#include "recorder/recorder.hpp"

namespace clgate::recorder {

namespace {

// A wait that follows no command is for an earlier one only if it takes this long. Any other may
// come long after the work, as when the program cleans up.
constexpr int64_t kLeastBlockingNs = 50'000;

std::atomic<bool> has_new_command = false;
std::atomic<int64_t> build_ns = 0;  // since the first command

Ledger& LedgerOfProcess() {
  static Ledger unread;  // for a process that has no folder to write in
  Recorder* const recorder = Recorder::OfThisProcess();
  return recorder != nullptr ? recorder->store().ledger() : unread;
}

void AddAmount(Amount kind, uint64_t amount) {
  std::atomic_ref(LedgerOfProcess().stamps.amounts.at(kind))
      .fetch_add(amount, std::memory_order_relaxed);
}

// A program that is stopped does not advance clock(), so this one must run out in another way.
[[noreturn]] void UseUpCpuTime() {
  for (;;) Now();
}

void StampCommand() {
  const std::atomic_ref first(LedgerOfProcess().stamps.first_command);
  if (first.load(std::memory_order_relaxed) == 0) {
    first = Now();
    build_ns = 0;
    if (ModeOfRun() == Mode::kHindered) std::thread(UseUpCpuTime).detach();
  }
  has_new_command.store(true, std::memory_order_relaxed);
}

void StampEnd() {
  Stamps& stamps = LedgerOfProcess().stamps;
  std::atomic_ref(stamps.last_end).store(Now(), std::memory_order_relaxed);
  std::atomic_ref(stamps.build_ns).store(build_ns, std::memory_order_relaxed);
  std::atomic_ref(stamps.items_at_end)
      .store(std::atomic_ref(stamps.amounts[kWorkItems]), std::memory_order_relaxed);
}

// Counts the time in which at least one thread is building.
class Building {
 public:
  Building() {
    WithRecorder([](Recorder&) {
      if (threads++ == 0) start = Now();
    });
  }
  Building(const Building&) = delete;
  Building& operator=(const Building&) = delete;
  ~Building() {
    WithRecorder([](Recorder& recorder) {
      const int64_t first_command = std::atomic_ref(recorder.store().ledger().stamps.first_command);
      if (--threads == 0) build_ns += Now() - std::max(start, first_command);
    });
  }

 private:
  static inline int threads = 0;
  static inline int64_t start = 0;
};

template <typename Call, typename... Argument>
auto Stamped(Argument... arguments) {
  if constexpr (Call::kRole == Role::kBuild) {
    const Building building;
    return Call::ToDriver(arguments...);
  } else {
    if (IsCommand(Call::kRole)) StampCommand();
    const bool blocks = Call::Blocks(arguments...);
    const int64_t start = blocks && !has_new_command.exchange(false) ? Now() : 0;
    const auto result = Call::ToDriver(arguments...);
    if (blocks && (start == 0 || Now() - start > kLeastBlockingNs)) StampEnd();
    if (blocks) AddAmount(kWaitsMade, 1);
    if (Call::kRole <= Role::kTransfer && Succeeded(result))
      AddAmount(Call::kRole == Role::kLaunch ? kWorkItems : kTransferred,
                Call::AmountOf(arguments...));
    return result;
  }
}

// Counts a build as a recorded run does.
template <auto kBuild>
void CountBuilds(cl_icd_dispatch& table) {
  table.*kBuild = [](auto... arguments) {
    WithRecorder([](Recorder& recorder) { recorder.Count(kBuilds); });
    return Stamped<Call<kBuild, Role::kBuild>>(arguments...);
  };
}

cl_int StampPoll(cl_event event, cl_event_info name, size_t size, void* value, size_t* length) {
  const cl_int status = DriverOf(event).clGetEventInfo(event, name, size, value, length);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
      *static_cast<cl_int*>(value) == CL_COMPLETE)
    StampEnd();
  return status;
}

cl_int StampCallback(cl_event event, cl_int moment,
                     void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* data) {
  using Held = std::pair<decltype(callback), void*>;
  const cl_icd_dispatch& driver = DriverOf(event);
  if (callback == nullptr) return driver.clSetEventCallback(event, moment, callback, data);
  const auto stamping = [](cl_event ended, cl_int status, void* given) {
    const std::unique_ptr<Held> held(static_cast<Held*>(given));
    StampEnd();
    held->first(ended, status, held->second);
  };
  auto* const held = new Held(callback, data);
  const cl_int status = driver.clSetEventCallback(event, moment, stamping, held);
  if (status != CL_SUCCESS) delete held;
  return status;
}

}  // namespace

void HookForStamps(cl_icd_dispatch& table) {
  ForEachCall(table, [&]<typename Call>(Call /*call*/, const char* /*name*/) {
    if constexpr (Call::kRole <= Role::kBuild) table.*Call::kFunction = Stamped<Call>;
  });
  CountBuilds<&cl_icd_dispatch::clBuildProgram>(table);
  CountBuilds<&cl_icd_dispatch::clCompileProgram>(table);
  CountBuilds<&cl_icd_dispatch::clLinkProgram>(table);
  table.clGetEventInfo = StampPoll;
  table.clSetEventCallback = StampCallback;
}

}  // namespace clgate::recorder
