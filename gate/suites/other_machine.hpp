#pragma once

namespace clgate {

struct Listing;
struct Suite;

// Another machine, on which a suite runs. Such a suite's files are here, and no process of it
// starts here. gate/remote/ has the rest of what a machine can be asked.
class OtherMachine {
 public:
  virtual ~OtherMachine() = default;

  // With the paths that the suite's files have here.
  virtual Listing List(const Suite& suite) = 0;
};

}  // namespace clgate
