#include "gate/align/zero_copy_doubts.hpp"

#include <algorithm>

#include "protocol/hash.hpp"

namespace clgate {
namespace {

// The recorder logs what such memory holds as soon as it is created.
std::set<uint64_t> ZeroCopyMemories(const flow::Flow& flow) {
  std::set<uint64_t> memories;
  for (size_t i = 1; i < flow.size(); ++i) {
    const flow::Step step = flow[i];
    if (step.kind == flow::Step::Kind::kUpload && step.host == 0 &&
        flow[i - 1].kind == flow::Step::Kind::kCreate)
      memories.insert(step.box().memory);
  }
  return memories;
}

// For each memory, a hash of the steady data that is uploaded into it.
std::set<uint64_t> UploadsOf(const flow::Flow& flow, const Randomness& randomness) {
  std::map<uint64_t, uint64_t> by_memory;
  for (size_t i = 0; i < flow.size(); ++i) {
    const flow::Step step = flow[i];
    if (step.kind == flow::Step::Kind::kUpload && randomness.IsSteady(step.digest))
      by_memory[step.box().memory] += Mix(Hash(step.digest) + step.box().offset);
  }
  std::set<uint64_t> hashes;
  for (const auto& [memory, hash] : by_memory) hashes.insert(hash);
  return hashes;
}

struct FetchedBytes {
  uint64_t all = 0;
  uint64_t read = 0;          // by a call
  uint64_t only_by_call = 0;  // since their memory is not zero-copy

  explicit FetchedBytes(const Dataflow& side) {
    const std::set<uint64_t> zero_copy = ZeroCopyMemories(side.flow());
    for (const Download& download : side.downloads()) {
      all += download.box.bytes();
      read += download.is_view ? 0 : download.box.bytes();
      only_by_call += zero_copy.contains(download.box.memory) ? 0 : download.box.bytes();
    }
  }
};

// Whether the host has waited only for the device, and not for a transfer.
bool IsAtBareWait(const Dataflow& side, const Download& view) {
  size_t step = view.step;
  while (side.flow()[step].kind == flow::Step::Kind::kView) --step;
  return !view.is_by_chance && !side.flow()[step].is_download() &&
         side.flow()[step].kind != flow::Step::Kind::kUpload;
}

// Whether the base sees a state of zero-copy memory that the new side passes over, though it ends
// with the same.
bool HasLostWait(const Dataflow& base, const Dataflow& next) {
  std::set<uint64_t> lineages, comparable;
  std::set<std::string_view> digests;
  for (const Downloads* seen : {&next.downloads(), &next.spare_views()}) {
    for (const Download& download : *seen) {
      lineages.insert(download.lineage);
      digests.insert(download.digest);
    }
  }
  const auto is_seen = [&](const Download& download) {
    return lineages.contains(download.lineage) || digests.contains(download.digest);
  };
  for (const Download& download : base.downloads()) {
    if (download.influences.is_computed && is_seen(download))
      comparable.insert(download.box.memory);
  }
  const auto is_lost = [&](const Download& view) {
    return view.is_view && comparable.contains(view.box.memory) && !is_seen(view) &&
           IsAtBareWait(base, view);
  };
  return std::ranges::any_of(base.spare_views(), is_lost) ||
         std::ranges::any_of(base.downloads(), is_lost);
}

// Whether a state that the base waits for arrives on the new side only with a read of it, though
// that waits as often. A read in place would then come too soon.
bool HasMovedWait(const Dataflow& base, const Dataflow& next) {
  if (base.recording().counts[recorder::kWaits] != next.recording().counts[recorder::kWaits])
    return false;
  std::set<uint64_t> only_read;
  for (const Download& read : next.downloads()) {
    if (!read.is_view) only_read.insert(read.lineage);
  }
  for (const Download& view : next.spare_views()) {
    if (IsAtBareWait(next, view)) only_read.erase(view.lineage);
  }
  return std::ranges::any_of(base.spare_views(), [&](const Download& view) {
    return only_read.contains(view.lineage) && IsAtBareWait(base, view);
  });
}

std::map<std::string, size_t> LaunchesByKernel(const Dataflow& side) {
  std::map<std::string, size_t> launches;
  for (size_t i = 0; i < side.flow().size(); ++i) {
    if (const UseRecord* const use = side.UseOf(side.flow()[i])) ++launches[use->kernel];
  }
  return launches;
}

// Whether the same kernels take other data on their way to a state of zero-copy memory, and no
// download follows from that. Nothing has then compared that state.
bool HasUncomparedView(const Dataflow& base, const Dataflow& next) {
  if (next.spare_views().empty() || LaunchesByKernel(base) != LaunchesByKernel(next)) return false;
  const std::set<uint64_t> shared(base.lineages().begin(), base.lineages().end());
  const std::vector<bool> is_viewed = next.StepsBehind(next.spare_views());
  const std::vector<bool> is_downloaded = next.StepsBehind(next.downloads());
  for (size_t i = 0; i < is_viewed.size(); ++i) {
    if (is_viewed[i] && !is_downloaded[i] && next.flow()[i].kind == flow::Step::Kind::kLaunch &&
        !shared.contains(next.lineages()[i]))
      return true;
  }
  return false;
}

}  // namespace

std::optional<HostDoubt> DoubtAboutZeroCopy(const ComparedRuns& runs) {
  const Dataflow& base = runs.base();
  const Dataflow& next = runs.next();
  if (ZeroCopyMemories(base.flow()).empty()) return std::nullopt;
  const FetchedBytes before(base), now(next);
  const auto has_fallen = [&](uint64_t FetchedBytes::*bytes) {
    return now.*bytes < before.*bytes && now.*bytes < FetchedBytes(runs.again()).*bytes;
  };
  const bool sees_results =
      std::ranges::any_of(next.downloads(), &Download::is_view) || !next.spare_views().empty();
  if (sees_results && has_fallen(&FetchedBytes::only_by_call) && has_fallen(&FetchedBytes::all))
    return {{"it reads less, and may take other data from zero-copy memory in its place",
             Status::kUndecided}};
  if (HasUncomparedView(base, next) && !HasUncomparedView(base, runs.again()))
    return {{"other commands lead to data in zero-copy memory that no download shows",
             Status::kUndecided}};
  if (now.read == before.read && runs.have_one_thread() && HasMovedWait(base, next))
    return {{"a wait for data in zero-copy memory has moved", Status::kUndecided}};
  if (HasLostWait(base, next))
    return {{"a wait has moved or gone, so it sees other data in zero-copy memory", Status::kSame}};
  if (has_fallen(&FetchedBytes::read))
    return {{"it reads less, and may take zero-copy memory for the rest", Status::kSame}};
  if (!std::ranges::includes(UploadsOf(next.flow(), runs.randomness()),
                             UploadsOf(base.flow(), runs.randomness())))
    return {
        {"its buffers get other data, and it may read that from zero-copy memory", Status::kSame}};
  return std::nullopt;
}

}  // namespace clgate
