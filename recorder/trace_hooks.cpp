// The hooks of a traced run. They log each call with its callers, and when its command ran.

#include <execinfo.h>

#include "recorder/calls.hpp"
#include "recorder/recorder.hpp"
#include "recorder/usm.hpp"

namespace clgate::recorder {

namespace {

constexpr int kMostFrames = 32;

template <typename Call>
const char* name_of_call = nullptr;

cl_kernel KernelAmong(cl_command_queue /*queue*/, cl_kernel kernel, auto... /*rest*/) {
  return kernel;
}
cl_kernel KernelAmong(auto... /*arguments*/) { return nullptr; }

// `event` is that of a command, and `kernel` that of a launch.
void LogCall(TraceEntry call, const char* name, cl_event event, cl_kernel kernel) {
  WithRecorder([&](Recorder& recorder) {
    TraceLog& log = recorder.trace();
    if (log.is_full()) return;
    std::array<void*, kMostFrames> frames{};
    call.stack = log.NumberOfStack(
        {frames.data(), static_cast<size_t>(backtrace(frames.data(), kMostFrames))});
    call.name = log.NumberOf(name);
    call.lane = static_cast<uint32_t>(ThisThread());
    if (event != nullptr) {
      TraceEntry command = call;
      if (kernel != nullptr)
        command.name = log.NumberOf(
            TextInfo<&cl_icd_dispatch::clGetKernelInfo>(kernel, CL_KERNEL_FUNCTION_NAME));
      log.AddCommand(command, event);
    }
    if (call.is_blocking) log.Collect();
    call.returned = Now();
    log.AddCall(call);
  });
}

template <typename Call, typename... Argument>
auto Traced(Argument... arguments) {
  TraceEntry call{TraceEntry::Kind::kCall, Call::kRole, Call::Blocks(arguments...)};
  CommandEvent event;
  call.start = Now();
  const auto result = ResultOf([&] {
    if constexpr (IsCommand(Call::kRole)) {
      return Call::ToDriver(event.Pass(arguments)...);
    } else {
      return Call::ToDriver(arguments...);
    }
  });
  call.end = Now();
  const bool is_queued = IsCommand(Call::kRole) && Succeeded(result);
  call.amount = is_queued ? Call::AmountOf(arguments...) : 0;
  LogCall(call, UsmCall::NameOr(name_of_call<Call>), is_queued ? event.get() : nullptr,
          KernelAmong(arguments...));
  return static_cast<decltype(Call::ToDriver(arguments...))>(result);
}

}  // namespace

void HookForTrace(cl_icd_dispatch& table) {
  ForEachCall(table, [&]<typename Call>(Call /*call*/, const char* name) {
    name_of_call<Call> = name;
    table.*Call::kFunction = Traced<Call>;
  });
  After<&cl_icd_dispatch::clGetEventInfo>(
      table, [](Recorder& recorder, auto...) { recorder.trace().Collect(); });
}

}  // namespace clgate::recorder
