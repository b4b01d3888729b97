#pragma once

#include <CL/cl.h>

#include <functional>
#include <list>
#include <memory>
#include <unordered_set>

#include "recorder/host_arrays.hpp"
#include "recorder/memory_watch.hpp"
#include "recorder/store.hpp"
#include "store/flow_format.hpp"

namespace clgate::recorder {

// A buffer, an image or a block of SVM, with all that lies within it.
struct FlowMemory {
  uint64_t number = 0;
  uint64_t bytes = 0;
  std::array<bool, 2> has_kept = {};  // an upload, and a download

  // The rest is for memory that the host can use without a command. It is then *watched*.
  const char* host = nullptr;
  bool is_read_only = false;  // for kernels, so a launch cannot change it
  bool is_computed = false;   // a fill, a copy or a launch may have written it
  MemoryWatch watch = {};
  uint64_t waits_at_look = UINT64_MAX;
};

// Where a command's data lies on the device, and in the host.
struct DevicePart {
  std::shared_ptr<FlowMemory> memory = {};  // null for one that the recorder does not know
  flow::Box box = {};
};

struct HostPart {
  const char* start = nullptr;
  flow::Box box = {};

  const char* first() const { return start + box.offset; }
  const char* end() const { return start + box.end(); }
};

// Writes a process's flow. Each transfer gets a digest, and its data is kept while there is room.
class FlowLog {
 public:
  explicit FlowLog(Store& store) : store_(&store) {}

  std::shared_ptr<FlowMemory> Create(flow::Step::Kind kind, uint64_t bytes,
                                     std::vector<uint64_t> image = {});
  void Add(const flow::Step& step);

  void Fill(const DevicePart& part, std::string_view pattern, cl_event event);
  void Copy(const DevicePart& to, const DevicePart& from, cl_event event);

  // `event` is null for a transfer that has ended.
  void Upload(const DevicePart& to, const HostPart& from, cl_event event);
  void Read(const DevicePart& from, const HostPart& to, cl_event event);
  // A map for writing is an upload when it ends. It shows the old data too, and counts as a
  // download if the host leaves that as it is.
  void Map(const DevicePart& part, const HostPart& host, cl_map_flags flags, cl_event event);
  void Unmap(const void* start);

  // Logs what the host has written into watched memory since its last wait.
  void BeforeCommand(const std::shared_ptr<FlowMemory>& memory);
  // Looks at watched memory again once this command has ended.
  void AfterCommand(const std::shared_ptr<FlowMemory>& memory, cl_event event,
                    bool is_upload = false);
  void Watch(const std::shared_ptr<FlowMemory>& memory, const void* host);
  void StopWatching(FlowMemory& memory);

  // Logs a wait for the device, unless that is for a download of this thread.
  void Wait();
  // Logs the data that has arrived. Every call by which a program can learn that a command has
  // ended must lead here, since the program is then free to overwrite the data.
  void Collect();

  HostArrays& host_arrays() { return host_arrays_; }

 private:
  struct Pending {
    cl_event event;
    flow::Step::Kind kind;
    uint64_t step;  // 0 for a view, which has none yet
    DevicePart device;
    HostPart host;
    bool is_mapped;  // so the host's side is the driver's memory
  };

  struct WriteMap {
    DevicePart device;
    HostPart host;
    uint64_t step = 0;  // of a download that holds only if `digest` does
    std::string digest = {};
  };

  void Download(const flow::Step& step, const DevicePart& from, const HostPart& to, cl_event event);
  void NoteHostArray(const DevicePart& device, const HostPart& host, bool is_input);
  void AddUpload(const DevicePart& device, const HostPart& host, bool is_in_place);
  void AddWithData(flow::Step step, const DevicePart& device, const HostPart& host, bool is_upload);
  void Defer(const flow::Step& step, const DevicePart& device, const HostPart& host,
             cl_event event);
  void Look(flow::Step::Kind kind, const std::shared_ptr<FlowMemory>& memory);
  // Forgets those of the transfers or views at this address that `is_dropped`.
  void Drop(const char* address, const std::function<bool(const Pending&)>& is_dropped);
  bool HasPendingIn(const HostPart& host) const;

  Store* store_;
  uint64_t steps_ = 0, memories_ = 0, waits_ = 0, kept_bytes_ = 0;
  std::unordered_set<std::string> kept_;           // the digests of large contents
  std::unordered_set<uint64_t> awaiting_threads_;  // that have yet to wait for a download
  std::list<Pending> pending_;
  std::multimap<const char*, std::list<Pending>::iterator> pending_at_;  // by its first byte
  std::map<const void*, WriteMap> maps_;
  HostArrays host_arrays_;
  std::array<std::pair<std::string, uint64_t>, 1024>
      launches_;  // some recent ones, with their steps
  std::string head_;
};

}  // namespace clgate::recorder
