#include "gate/align/download_match.hpp"

#include <functional>
#include <list>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "gate/align/byte_ranges.hpp"
#include "gate/recording/data.hpp"

namespace clgate {
namespace {

// Smaller downloads are matched last, since a few bytes could be found in any large one.
constexpr uint64_t kSmallBytes = 64;

// By place, whether the download only gives again what its side has fetched anyway: what
// last came from its place or to its address, or a part of a larger download.
std::vector<bool> FindRepeats(const std::vector<Download>& downloads) {
  std::vector<size_t> order(downloads.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t i) { return downloads[i].box.bytes(); });
  std::vector<bool> is_repeat(downloads.size());
  // By memory and lineage: the bytes that are fetched, and the size of the largest download.
  std::map<std::pair<uint64_t, uint64_t>, std::pair<ByteRanges, uint64_t>> fetched;
  std::map<std::array<uint64_t, 3>, std::string_view> latest;  // the digest, by place or address
  for (const size_t i : order) {
    const Download& download = downloads[i];
    auto& [ranges, largest] = fetched[{download.box.memory, download.lineage}];
    const bool is_part = download.box.bytes() < largest && ranges.Lacks(download.box) == 0;
    const bool is_from_new_place =
        std::exchange(latest[{download.box.memory, download.box.offset, download.box.bytes()}],
                      download.digest) != download.digest;
    const bool is_to_new_address =
        std::exchange(latest[{UINT64_MAX, download.host, download.box.bytes()}], download.digest) !=
        download.digest;
    is_repeat[i] = is_part || !is_from_new_place || !is_to_new_address;
    ranges.Add(download.box);
    largest = std::max(largest, download.box.bytes());
  }
  return is_repeat;
}

// Contiguous bytes of a new download that nothing has matched yet.
struct Piece {
  const Download* download;
  uint64_t offset;  // in its memory
  std::string_view data;
};

class Matcher {
 public:
  Matcher(const std::vector<Download>& base, const std::vector<Download>& next, double tolerance)
      : base_(base), next_(next), tolerance_(tolerance), is_repeat_(FindRepeats(base)) {}

  DownloadMatch RunByPosition() {
    for (const Download& wanted : base_) {
      const Download& given = next_.at(wanted.position);
      result_.is_exact &= wanted.digest == given.digest;
      const bool are_kept = !wanted.content.empty() && !given.content.empty();
      if (wanted.digest != given.digest &&
          (!are_kept ||
           ExpectedData(wanted.content, wanted.type, tolerance_).FirstDifference(given.content))) {
        result_.mismatch = MismatchOf(wanted, given);
        break;
      }
      result_.used_steps.insert(given.step);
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
        if (is_repeat_[i] != are_repeats || (wanted.box.bytes() < kSmallBytes) != are_small ||
            MatchByData(wanted))
          continue;
        // A repeat may be dropped, but not be replaced with other data, or with less of it.
        if (!are_repeats || result_.used_steps.size() < next_.size())
          result_.mismatch = MismatchOf(wanted);
      }
    }
    return std::move(result_);
  }

 private:
  // Returns the places of the base's downloads that are left, in order.
  std::vector<size_t> MatchByDigest() {
    std::unordered_map<std::string_view, std::vector<size_t>> free;  // the steps, latest first
    for (size_t i = next_.size(); i-- > 0;) free[next_[i].digest].push_back(next_[i].step);
    std::vector<size_t> open;
    for (const bool are_repeats : {false, true}) {
      for (size_t i = 0; i < base_.size(); ++i) {
        if (is_repeat_[i] != are_repeats) continue;
        std::vector<size_t>& steps = free[base_[i].digest];
        if (steps.empty()) {
          open.push_back(i);
          continue;
        }
        result_.used_steps.insert(steps.back());
        steps.pop_back();
      }
    }
    std::ranges::sort(open);
    return open;
  }

  void AddPieces(const Download& download) {
    size_t done = 0;
    download.box.ForEachPart([&](uint64_t offset, uint64_t bytes) {
      pieces_.push_back(
          {&download, offset, download.content.substr(std::exchange(done, done + bytes), bytes)});
    });
  }

  // Takes pieces that give the download's data. Those of one memory must keep their distances.
  bool MatchByData(const Download& wanted) {
    if (wanted.content.empty()) return false;
    const ExpectedData expected(wanted.content, wanted.type, tolerance_);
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
        std::optional<Piece> taken = Take([&](const Piece& piece) { return fits(piece, false); });
        if (!taken) taken = Take([&](const Piece& piece) { return fits(piece, true); });
        is_found = taken.has_value();
        if (!taken) return;
        shifts[taken->download->box.memory] = taken->offset - offset;
        steps.insert(taken->download->step);
        result_.is_exact &= taken->data == wanted.content.substr(done, taken->data.size());
        done += taken->data.size();
        offset += taken->data.size();
        bytes -= taken->data.size();
      }
    });
    if (is_found) result_.used_steps.merge(steps);
    return is_found;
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

  // The first new download of the same size that has matched nothing.
  const Download* UnusedLike(const Download& wanted) const {
    const auto found = std::ranges::find_if(next_, [&](const Download& download) {
      return download.box.bytes() == wanted.box.bytes() &&
             !result_.used_steps.contains(download.step);
    });
    return found == next_.end() ? nullptr : &*found;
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
      return {IsFloating(wanted.type) ? Mismatch::Kind::kNotKept : Mismatch::Kind::kOtherData,
              wanted.step, given.step};
    const ExpectedData expected(wanted.content, wanted.type, tolerance_);
    const std::optional<size_t> place = expected.FirstDifference(given.content);
    return {Mismatch::Kind::kOtherData, wanted.step, given.step,
            place ? expected.DifferenceText(given.content, *place) : ""};
  }

  const std::vector<Download>& base_;
  const std::vector<Download>& next_;
  double tolerance_;
  std::vector<bool> is_repeat_;  // of the base's
  std::list<Piece> pieces_;
  DownloadMatch result_;
};

}  // namespace

bool AreFetchedAlike(const std::vector<Download>& base, const std::vector<Download>& next) {
  const auto places_of = [](const std::vector<Download>& downloads) {
    std::map<uint64_t, uint64_t> ranks;
    for (const Download& download : downloads) ranks[download.host];
    for (uint64_t count = 0; auto& [address, rank] : ranks) rank = count++;
    std::vector<std::array<uint64_t, 5>> places;
    places.reserve(downloads.size());
    for (const Download& download : downloads)
      places.push_back({download.box.memory, download.box.offset, download.box.bytes(),
                        download.box.end(), ranks[download.host]});
    return places;
  };
  return places_of(base) == places_of(next);
}

DownloadMatch MatchByPosition(const std::vector<Download>& base, const std::vector<Download>& next,
                              double tolerance) {
  return Matcher(base, next, tolerance).RunByPosition();
}

DownloadMatch MatchDownloads(const std::vector<Download>& base, const std::vector<Download>& next,
                             double tolerance) {
  DownloadMatch match = Matcher(base, next, tolerance).Run();
  const auto has_views = [](const std::vector<Download>& side) {
    return std::ranges::any_of(side, &Download::is_view);
  };
  if (match.mismatch || !(has_views(base) || has_views(next))) return match;
  // A view may stand in for a read that is gone, but not for one that now reads something else.
  const auto without_views = [](std::vector<Download> side) {
    std::erase_if(side, std::mem_fn(&Download::is_view));
    return side;
  };
  const std::vector<Download> reads = without_views(base);
  const std::vector<Download> new_reads = without_views(next);
  const std::optional<Mismatch> replaced = Matcher(reads, new_reads, tolerance).Run().mismatch;
  if (replaced && replaced->new_step) match.mismatch = replaced;
  return match;
}

std::optional<Mismatch> FindCrossing(const std::vector<Download>& base,
                                     const std::vector<Download>& next) {
  const auto is_same_place = [](const Download& a, const Download& b) {
    return a.box.memory == b.box.memory && a.box.offset == b.box.offset &&
           a.box.bytes() == b.box.bytes();
  };
  if (base.empty() || !std::ranges::equal(base, next, is_same_place)) return std::nullopt;
  // Each process has its own addresses, but equal arrays keep their distances.
  const auto arrays_of = [](const std::vector<Download>& downloads) {
    const uint64_t lowest = std::ranges::min_element(downloads, {}, &Download::host)->host;
    std::vector<std::pair<uint64_t, uint64_t>> arrays;
    arrays.reserve(downloads.size());
    for (const Download& download : downloads)
      arrays.emplace_back(download.host - lowest, download.box.bytes());
    return arrays;
  };
  const auto before = arrays_of(base);
  const auto after = arrays_of(next);
  if (std::multiset(before.begin(), before.end()) != std::multiset(after.begin(), after.end()))
    return std::nullopt;
  std::set<std::pair<uint64_t, std::string_view>> arrivals;
  for (size_t i = 0; i < base.size(); ++i) arrivals.emplace(before[i].first, base[i].digest);
  for (size_t i = 0; i < base.size(); ++i) {
    if (!arrivals.contains({after[i].first, base[i].digest}))
      return {{Mismatch::Kind::kCrossed, base[i].step, next[i].step}};
  }
  return std::nullopt;
}

std::optional<Mismatch> FindSuperseding(const std::vector<Download>& next,
                                        const std::set<size_t>& used_steps) {
  const std::vector<bool> is_repeat = FindRepeats(next);
  // By place, the first unmatched download since the last matched one. A program that allocates in
  // every pass has its place in the host, where several matched downloads have arrived.
  using Place = std::tuple<uint64_t, uint64_t, uint64_t>;
  std::map<Place, std::pair<size_t, std::optional<size_t>>> places;
  for (size_t i = 0; i < next.size(); ++i) {
    const Download& download = next[i];
    for (const auto& [place, least_matches] :
         {std::pair{Place{download.box.memory, download.box.offset, download.box.bytes()}, 1U},
          {Place{UINT64_MAX, download.host, download.box.bytes()}, 3U}}) {
      auto& [matches, later] = places[place];
      if (used_steps.contains(download.step)) {
        ++matches;
        later.reset();
      } else if (matches >= least_matches && !later && !is_repeat[i]) {
        later = download.step;
      }
    }
  }
  for (const auto& [place, state] : places) {
    if (state.second) return {{.kind = Mismatch::Kind::kSuperseded, .new_step = state.second}};
  }
  return std::nullopt;
}

}  // namespace clgate
