#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>

#include "recorder/capture.hpp"
#include "recorder/drivers.hpp"
#include "recorder/objects.hpp"
#include "recorder/store.hpp"
#include "recorder/trace_log.hpp"

namespace clgate::recorder {

struct Use {
  size_t tally = 0;
  uint64_t most_samples = 1;
  UseRecord record = {};
};

// All the state of one process. Whoever uses it holds its mutex, and waits for no command.
class Recorder {
 public:
  // Null where it has no folder to write in. It is never destroyed, since a program may use OpenCL
  // as it exits.
  static Recorder* OfThisProcess();

  std::recursive_mutex& mutex() { return mutex_; }
  Objects& objects() { return objects_; }
  Store& store() { return store_; }
  FlowLog& flow() { return flow_; }
  TraceLog& trace() { return trace_; }

  void Count(recorder::Count kind, uint64_t amount = 1) { store_.ledger().counts[kind] += amount; }
  MemoryUse& memory_use() { return memory_use_; }
  // The calling thread has waited for its commands.
  void NoteWait();
  void NoteFault(const char* fault);

  Use& UseOf(const std::string& kernel, const std::string& program, uint64_t size_class,
             cl_command_queue queue);
  Tally& TallyOf(const Use& use) { return store_.ledger().tallies.at(use.tally); }
  bool CanSample(const Use& use) { return use.tally + 1 < store_.ledger().tallies.size(); }

  // Takes over one reference to the event, whose time counts `weight` times.
  void Time(cl_event event, Use& use, uint64_t weight);

  void AddCapture(Use& use, std::unique_ptr<Capture> capture);
  void AddSample(Use& use, LaunchRecord sample);

  // Writes down the timed launches and the captures that have finished.
  void Collect();

 private:
  struct TimedLaunch {
    cl_event event;
    Use* use;
    uint64_t weight;
  };
  using UseKey = std::tuple<std::string, size_t, uint64_t, cl_device_id>;

  bool CollectTime(const TimedLaunch& launch);

  std::recursive_mutex mutex_;
  Store store_;
  MemoryUse memory_use_{store_.ledger()};
  FlowLog flow_{store_};
  TraceLog trace_{store_};
  Objects objects_;
  std::map<std::string, std::vector<std::string>> programs_of_kernels_;
  std::map<UseKey, Use> uses_;
  Use overflow_{store_.ledger().tallies.size() - 1};
  std::deque<TimedLaunch> timed_;
  std::list<std::pair<Use*, std::unique_ptr<Capture>>> captures_;
};

uint64_t ThisThread();

// Runs `step` on the locked recorder. A fault of ours is noted for clgate, and the program goes on.
template <typename Step>
void WithRecorder(Step step) noexcept {
  const int cause = errno;
  if (Recorder* const recorder = Recorder::OfThisProcess()) {
    const std::lock_guard lock(recorder->mutex());
    try {
      step(*recorder);
    } catch (const std::exception& error) {
      recorder->NoteFault(error.what());
    }
  }
  errno = cause;
}

// Lets other threads use the recorder for as long as it lives. Its mutex must be held just once.
class Unlocked {
 public:
  explicit Unlocked(Recorder& recorder) : mutex_(recorder.mutex()) { mutex_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { mutex_.lock(); }

 private:
  std::recursive_mutex& mutex_;
};

template <typename Result>
bool Succeeded(Result result) {
  if constexpr (std::is_pointer_v<Result>) {
    return result != nullptr;
  } else {
    return result == CL_SUCCESS;
  }
}

// Makes the table's function call `Observer` with the recorder and its own arguments, before it
// goes to the driver.
template <auto kFunction, typename Observer>
void Before(cl_icd_dispatch& table, Observer /*observer*/) {
  if (table.*kFunction == nullptr) return;
  table.*kFunction = [](auto object, auto... rest) {
    WithRecorder([&](Recorder& recorder) { Observer()(recorder, object, rest...); });
    return (DriverOf(object).*kFunction)(object, rest...);
  };
}

// The same after the driver has succeeded, with its result ahead of the arguments.
template <auto kFunction, typename Observer>
void After(cl_icd_dispatch& table, Observer /*observer*/) {
  if (table.*kFunction == nullptr) return;
  table.*kFunction = [](auto object, auto... rest) {
    const auto result = (DriverOf(object).*kFunction)(object, rest...);
    if (Succeeded(result))
      WithRecorder([&](Recorder& recorder) { Observer()(recorder, result, object, rest...); });
    return result;
  };
}

// Makes sure that a command has an event, whether or not the program asks for one.
class CommandEvent {
 public:
  CommandEvent() = default;
  CommandEvent(const CommandEvent&) = delete;
  CommandEvent& operator=(const CommandEvent&) = delete;
  ~CommandEvent() {
    if (own_ != nullptr) DriverOf(own_).clReleaseEvent(own_);
  }

  // What the driver gets for one of the program's arguments.
  template <typename Argument>
  Argument Pass(Argument argument) {
    return argument;
  }
  cl_event* Pass(cl_event* given) { return place_ = given != nullptr ? given : &own_; }
  cl_event get() const { return *place_; }

 private:
  cl_event own_ = nullptr;
  cl_event* place_ = &own_;
};

// Takes note of memory that an unknown function of an extension has made, at its first use.
void Adopt(Recorder& recorder, cl_mem memory);
void Adopt(Recorder& /*recorder*/, auto /*other*/) {}

// Like After, for a function that enqueues a command. `Observer` gets its event for the queue.
template <auto kFunction, typename Observer>
void AfterCommand(cl_icd_dispatch& table, Observer /*observer*/) {
  if (table.*kFunction == nullptr) return;
  table.*kFunction = [](cl_command_queue queue, auto... rest) {
    CommandEvent event;
    const auto result = (DriverOf(queue).*kFunction)(queue, event.Pass(rest)...);
    if (Succeeded(result))
      WithRecorder([&](Recorder& recorder) {
        (Adopt(recorder, rest), ...);
        Observer()(recorder, result, event.get(), rest...);
      });
    return result;
  };
}

// Hooks the retain and release functions of one kind of object.
template <auto kRetain, auto kRelease, auto kTracked>
void CountReferences(cl_icd_dispatch& table) {
  Before<kRetain>(table, [](Recorder& recorder, auto object) {
    (recorder.objects().*kTracked).Retain(object);
  });
  Before<kRelease>(table, [](Recorder& recorder, auto object) {
    (recorder.objects().*kTracked).Release(object);
  });
}

}  // namespace clgate::recorder
