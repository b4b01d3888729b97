#pragma once

#include <map>
#include <optional>
#include <span>

#include "gate/model/plan.hpp"
#include "io/quantity.hpp"

namespace clgate {

// What further rounds will take, by those so far.
class Forecast {
 public:
  void NoteStart(Seconds time) { start_ = time; }
  // Of the `whole` time of one round of a case, later rounds will need at least `recurring`.
  void NoteCase(const Pairing& pairing, Seconds whole, Seconds recurring);

  // Before any of these cases can be decided. It errs low.
  Seconds LeastFor(std::span<const Pairing* const> cases) const;

  // These err high, and need a case that has been noted.
  std::optional<Seconds> RoundOf(std::span<const Pairing* const> cases) const;
  std::optional<Seconds> EnoughFor(std::span<const Pairing* const> cases,
                                   size_t rounds_to_fail) const;

 private:
  struct Cost {
    Seconds whole{0}, recurring{0};  // in its last round
    size_t rounds = 0;
  };

  // With the mean for a case that has had no round.
  std::vector<double> WholeSeconds(std::span<const Pairing* const> cases) const;

  Seconds start_{0};
  std::map<const Pairing*, Cost> costs_;
};

}  // namespace clgate
