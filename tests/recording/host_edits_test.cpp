#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

// A case of tests/programs/host_edits.c.
struct HostEdit {
  std::string name;
  int code;
  std::string text;
  std::string settings = {};
};

class HostEdits : public Sandbox, public ::testing::WithParamInterface<HostEdit> {};

TEST_P(HostEdits, AreJudgedByWhatTheyDoToTheResult) {
  const auto& [name, code, text, settings] = GetParam();
  EXPECT_THAT(Shell(settings +
                    " clgate gate host_edits host_edits --record --new-env EDITED=1 "
                    "--filter total/result -- " +
                    name),
              Exits(code, text));
}

std::string NameOf(const ::testing::TestParamInfo<HostEdit>& info) {
  return info.param.name + (info.param.settings.empty() ? "" : "_silently");
}

INSTANTIATE_TEST_SUITE_P(
    Slips, HostEdits,
    ::testing::Values(HostEdit{"chunks", 3, "no longer lie side by side"},
                      HostEdit{"pitch", 3, "at another pitch"},
                      HostEdit{"into_input", 3, "prints or writes something else"},
                      HostEdit{"into_input", 4, "lands on the array of an upload", "SILENT=1"},
                      HostEdit{"crossed_and_split", 3, "traded their arrays", "SILENT=1"},
                      HostEdit{"unawaited", 3, "no longer blocks"},
                      HostEdit{"lucky_read", 3, "no longer blocks"},
                      HostEdit{"lucky_write", 3, "has other data now"},
                      HostEdit{"through_write_map", 3, "copies 2048 bytes at offset 4"},
                      HostEdit{"other_than_zero_copy", 3, "downloads another buffer"},
                      HostEdit{"unawaited_in_place", 3, "read zero-copy memory in place"},
                      HostEdit{"partly_random", 3, "(for 'by' of weigh)"},
                      HostEdit{"other_random_source", 4, "the same random array"},
                      HostEdit{"fill_before_varying_loop", 4, "fills 2048 bytes"},
                      HostEdit{"late_slip_before_appending", 4, "is 1024, expected 512"}),
    NameOf);

INSTANTIATE_TEST_SUITE_P(Harmless, HostEdits,
                         ::testing::Values(HostEdit{"in_place", 0, "1 download matches"},
                                           HostEdit{"no_second_read", 0, "2 downloads match",
                                                    "SILENT=1"},
                                           HostEdit{"one_wait_for_both", 0, "1 download matches"},
                                           HostEdit{"arrays_trade_places", 0, "2 downloads match"},
                                           HostEdit{"tiles_in_another_order", 0, "4 downloads"},
                                           HostEdit{"invalidating_map", 0, "1 download matches"},
                                           HostEdit{"faster_for_fixed_time", 0, "downloads match"}),
                         NameOf);

}  // namespace
}  // namespace clgate::test
