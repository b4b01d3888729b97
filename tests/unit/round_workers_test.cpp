#include "gate/measure/round_workers.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <set>

#include "gate/suites/descendants.hpp"
#include "gate/suites/listing.hpp"

namespace clgate {
namespace {

using ::testing::Contains;
using ::testing::Not;

class WorkersOfRounds : public ::testing::Test {
 protected:
  static Side ToySide() {
    const Suite suite{TEST_FOLDER "/doubles/toy-enable-new-dtags"};
    return {suite, Listing::Of(suite).setup()};
  }

  static std::vector<pid_t> Living() { return WithDescendants({getpid()}); }

  // The process of the next round's new side.
  pid_t Next(bool starts_ahead) {
    return workers_.Next(/*contexts=*/2, starts_ahead, random_).next().process_id();
  }

  const std::vector<pid_t> at_first_ = Living();
  const BothSides<Side> sides_ = {ToySide(), ToySide()};
  RoundWorkers workers_{sides_};
  std::mt19937_64 random_{1};
};

TEST_F(WorkersOfRounds, AreFreshEachTimeAndLeaveNothingBehind) {
  std::set<pid_t> processes;
  for (const bool starts_ahead : {true, true, false, false, true})
    EXPECT_TRUE(processes.insert(Next(starts_ahead)).second);
  workers_.EndAll();
  EXPECT_EQ(Living(), at_first_);
}

TEST_F(WorkersOfRounds, StartAheadOnlyWhenAsked) {
  const pid_t first = Next(/*starts_ahead=*/true);
  const std::vector<pid_t> in_first_round = Living();
  EXPECT_THAT(in_first_round, Contains(Next(/*starts_ahead=*/false)));
  const std::vector<pid_t> in_second_round = Living();
  EXPECT_THAT(in_second_round, Not(Contains(first)));
  EXPECT_THAT(in_second_round, Not(Contains(Next(/*starts_ahead=*/false))));
}

TEST_F(WorkersOfRounds, HaveNoRoomToStartAheadOnACpu) {
  if (!sides_[0].setup.is_cpu()) GTEST_SKIP() << "the device is no CPU";
  EXPECT_FALSE(HasRoomToStartAhead(sides_));
}

}  // namespace
}  // namespace clgate
