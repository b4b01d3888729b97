#include "gate/align/download_match.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>

#include "gate/align/download_order.hpp"
#include "store/blob_name.hpp"

namespace clgate {
namespace {

// Smaller downloads are matched last, since a few bytes could be found in any large one.
constexpr uint64_t kSmallBytes = 64;

constexpr ptrdiff_t kMostCandidates = 64;
constexpr int kDistances = 4;

// Several downloads may have the same data, as after a copy. The nearest is the likeliest to be the
// same download, and taking another would leave that one to seem new.
int DistanceOf(const Download& wanted, const Download& given) {
  if (wanted.is_view != given.is_view) return 3;
  if (wanted.lineage == given.lineage) return 0;
  return wanted.box.memory == given.box.memory ? 1 : 2;
}

// Contiguous bytes of a new download that nothing has matched yet.
struct Piece {
  const Download* download;
  uint64_t offset;  // in its memory
  std::string_view data;
};

class Matcher {
 public:
  Matcher(const std::vector<Download>& base, const std::vector<Download>& next,
          FloatTolerance tolerance)
      : base_(base), next_(next), tolerance_(tolerance), is_repeat_(FindRepeats(base)) {}

  DownloadMatch RunByPosition() {
    for (const Download& wanted : base_) {
      const Download& given = next_.at(wanted.position);
      if (wanted.digest != given.digest) {
        const ExpectedData expected = wanted.Expected(tolerance_);
        if (wanted.content.empty() || given.content.empty() ||
            expected.FirstDifference(given.content)) {
          result_.mismatch = MismatchOf(wanted, given);
          break;
        }
        NoteInexact(expected);
      }
      result_.used_steps[given.step].insert(wanted.step);
    }
    return std::move(result_);
  }

  DownloadMatch Run() {
    const std::vector<size_t> open = MatchByDigest();
    for (const Download& download : next_) {
      if (!result_.used_steps.contains(download.step) && !download.content.empty())
        AddPieces(download);
    }
    for (const auto& [are_repeats, are_small] :
         {std::pair{false, false}, {false, true}, {true, false}, {true, true}}) {
      for (const size_t i : open) {
        const Download& wanted = base_[i];
        if (result_.mismatch && (are_repeats || wanted.step > result_.mismatch->base_step)) break;
        const bool has_spare_data = !pieces_.empty();
        if (is_repeat_[i] != are_repeats || (wanted.box.bytes() < kSmallBytes) != are_small ||
            MatchByData(wanted))
          continue;
        // A repeat may be dropped, but not be replaced with other data, or with less of it.
        if (!are_repeats || has_spare_data || result_.used_steps.size() < next_.size())
          result_.mismatch = MismatchOf(wanted);
      }
    }
    return std::move(result_);
  }

 private:
  void NoteInexact(const ExpectedData& expected) {
    result_.widest_tolerance = std::max(result_.widest_tolerance, expected.widest_relative());
  }

  // Returns the places of the base's downloads that are left, in order.
  std::vector<size_t> MatchByDigest() {
    std::unordered_map<std::string_view, std::deque<const Download*>> free;
    for (const Download& download : next_) free[download.digest].push_back(&download);
    std::vector<size_t> open;
    for (const bool are_repeats : {false, true}) {
      for (size_t i = 0; i < base_.size(); ++i) {
        if (is_repeat_[i] != are_repeats) continue;
        std::deque<const Download*>& equal = free[base_[i].digest];
        if (equal.empty()) {
          open.push_back(i);
          continue;
        }
        const auto nearest = std::ranges::min_element(
            equal.begin(), equal.begin() + std::min(std::ssize(equal), kMostCandidates), {},
            [&](const Download* given) { return DistanceOf(base_[i], *given); });
        result_.used_steps[(*nearest)->step].insert(base_[i].step);
        equal.erase(nearest);
      }
    }
    std::ranges::sort(open);
    return open;
  }

  void AddPieces(const Download& download) {
    lineages_.insert(download.lineage);
    memories_.insert(download.box.memory);
    size_t done = 0;
    download.box.ForEachPart([&](uint64_t offset, uint64_t bytes) {
      // Of a memory's states that are all within the tolerance, the last must not be left over.
      pieces_.insert(
          download.is_view ? pieces_.begin() : pieces_.end(),
          {&download, offset, download.content.substr(std::exchange(done, done + bytes), bytes)});
    });
  }

  // Spares a search through all the pieces where none can be that near.
  bool HasAnyAt(int distance, const Download& wanted) const {
    if (distance == 0) return lineages_.contains(wanted.lineage);
    return distance > 1 || memories_.contains(wanted.box.memory);
  }

  // Takes pieces that give the download's data. Those of one memory must keep their distances.
  bool MatchByData(const Download& wanted) {
    if (wanted.content.empty()) return false;
    const ExpectedData expected = wanted.Expected(tolerance_);
    std::map<uint64_t, uint64_t> shifts;  // by memory, from an offset of the base to its own
    std::set<size_t> steps;
    size_t done = 0;
    bool is_found = true;
    wanted.box.ForEachPart([&](uint64_t offset, uint64_t bytes) {
      while (is_found && bytes > 0) {
        const auto fits = [&](const Piece& piece, bool may_move) -> std::optional<Piece> {
          const auto known = shifts.find(piece.download->box.memory);
          const uint64_t start =
              known != shifts.end() ? offset + known->second : (may_move ? piece.offset : offset);
          if (start < piece.offset || start - piece.offset >= piece.data.size())
            return std::nullopt;
          const std::string_view data = piece.data.substr(start - piece.offset, bytes);
          return expected.FirstDifference(data, done)
                     ? std::nullopt
                     : std::optional(Piece{piece.download, start, data});
        };
        std::optional<Piece> taken;
        for (int attempt = 0; !taken && attempt < 2 * kDistances; ++attempt) {
          if (!HasAnyAt(attempt % kDistances, wanted)) continue;
          taken = Take([&](const Piece& piece) {
            return DistanceOf(wanted, *piece.download) == attempt % kDistances
                       ? fits(piece, /*may_move=*/attempt >= kDistances)
                       : std::nullopt;
          });
        }
        is_found = taken.has_value();
        if (!taken) return;
        shifts[taken->download->box.memory] = taken->offset - offset;
        steps.insert(taken->download->step);
        if (taken->data != wanted.content.substr(done, taken->data.size())) NoteInexact(expected);
        done += taken->data.size();
        offset += taken->data.size();
        bytes -= taken->data.size();
      }
    });
    if (!is_found) return false;
    for (const size_t step : steps) result_.used_steps[step].insert(wanted.step);
    return true;
  }

  // Removes the first part that `find` gives of any piece.
  template <typename Find>
  std::optional<Piece> Take(Find find) {
    for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
      const std::optional<Piece> part = find(*piece);
      if (!part) continue;
      const size_t before = part->offset - piece->offset;
      if (before > 0)
        pieces_.insert(piece, {piece->download, piece->offset, piece->data.substr(0, before)});
      piece->data.remove_prefix(before + part->data.size());
      piece->offset = part->offset + part->data.size();
      if (piece->data.empty()) pieces_.erase(piece);
      return part;
    }
    return std::nullopt;
  }

  // The nearest new download of the same size that has matched nothing.
  const Download* UnusedLike(const Download& wanted) const {
    const Download* nearest = nullptr;
    for (const Download& download : next_) {
      if (download.box.bytes() == wanted.box.bytes() &&
          !result_.used_steps.contains(download.step) &&
          (nearest == nullptr || DistanceOf(wanted, download) < DistanceOf(wanted, *nearest)))
        nearest = &download;
    }
    return nearest;
  }

  Mismatch MismatchOf(const Download& wanted) const {
    const Download* const other = UnusedLike(wanted);
    if (other == nullptr) {
      const bool may_be_among_others = std::ranges::any_of(next_, [&](const Download& download) {
        return !result_.used_steps.contains(download.step) &&
               (download.content.empty() || wanted.content.empty());
      });
      return {may_be_among_others ? Mismatch::Kind::kNotKept : Mismatch::Kind::kAbsent,
              wanted.step};
    }
    return MismatchOf(wanted, *other);
  }

  Mismatch MismatchOf(const Download& wanted, const Download& given) const {
    if (wanted.content.empty() || given.content.empty())
      return {ValueLayout(wanted.type).has_floats() ? Mismatch::Kind::kNotKept
                                                    : Mismatch::Kind::kOtherData,
              wanted.step, given.step};
    const ExpectedData expected = wanted.Expected(tolerance_);
    const std::optional<size_t> place = expected.FirstDifference(given.content);
    return {Mismatch::Kind::kOtherData, wanted.step, given.step,
            place ? expected.DifferenceText(given.content, *place) : ""};
  }

  const std::vector<Download>& base_;
  const std::vector<Download>& next_;
  FloatTolerance tolerance_;
  std::vector<bool> is_repeat_;  // of the base's
  std::list<Piece> pieces_;
  std::set<uint64_t> lineages_, memories_;  // of the pieces
  DownloadMatch result_;
};

}  // namespace

Downloads InAnyOrder(Downloads downloads, std::list<std::string>& storage) {
  for (Download& download : downloads) {
    if (download.content.empty()) continue;
    const size_t stride = ValueLayout(download.type).stride();
    std::vector<std::string_view> elements;
    for (size_t at = 0; at < download.content.size(); at += stride)
      elements.push_back(download.content.substr(at, stride));
    // From the last byte, which keeps a number beside those that it may be rounded to.
    std::ranges::sort(elements, [](std::string_view a, std::string_view b) {
      return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                                          [](uint8_t x, uint8_t y) { return x < y; });
    });
    std::string& sorted = storage.emplace_back();
    for (const std::string_view element : elements) sorted += element;
    download.content = sorted;
    download.digest = BlobName(sorted);
  }
  return downloads;
}

DownloadMatch MatchByPosition(const std::vector<Download>& base, const std::vector<Download>& next,
                              FloatTolerance tolerance) {
  return Matcher(base, next, tolerance).RunByPosition();
}

DownloadMatch MatchDownloads(const std::vector<Download>& base, const std::vector<Download>& next,
                             FloatTolerance tolerance) {
  DownloadMatch match = Matcher(base, next, tolerance).Run();
  const auto has_views = [](const std::vector<Download>& side) {
    return std::ranges::any_of(side, &Download::is_view);
  };
  if (match.mismatch || !(has_views(base) || has_views(next))) return match;
  // A view may stand in for a read that is gone, but not for one that now reads something else.
  // A further read of an input, before any launch, replaces nothing unless the base reads then too.
  const Downloads reads = Only(base, std::not_fn(&Download::is_view));
  const auto is_early = [](const Download& read) { return read.moment.before == 0; };
  const bool reads_early = std::ranges::any_of(reads, is_early);
  const Downloads new_reads = Only(next, [&](const Download& read) {
    return !read.is_view && (reads_early || !is_early(read) || read.influences.is_computed);
  });
  const std::optional<Mismatch> replaced = Matcher(reads, new_reads, tolerance).Run().mismatch;
  if (replaced && Matcher(new_reads, reads, tolerance).Run().mismatch) match.mismatch = replaced;
  return match;
}

}  // namespace clgate
