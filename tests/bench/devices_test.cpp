#include "fixtures/device/catalog.hpp"
#include "tests/support/sandbox.hpp"

namespace clgate::test {
namespace {

using Devices = Sandbox;

TEST_F(Devices, AreListedWithTheirLimits) {
  EXPECT_THAT(Shell("clgate-bench --list-devices"),
              AllOf(Exits(0, "0:0"), Says("work-groups up to")));
}

TEST_F(Devices, AreChosenByPositionTypeOrName) {
  for (const std::string selector : {"0:0", "gpu", "'ABC 9'"}) {
    EXPECT_THAT(Shell("ALTER_GPU=1 ALTER_NAME='The abc 9000' $TOY --benchmark_dry_run --device " +
                      selector),
                Exits(0, "The abc 9000"));
  }
}

std::string PositionOf(const std::string& selector, const std::string& recorded = "") {
  std::vector<DeviceInfo> devices;
  for (const auto& [position, name, address] :
       {std::tuple{"0:0", "Card 4070 Ti", "Vendor\nbus 1\n0"},
        {"0:1", "Card 4070", "Vendor\nbus 2\n1"},
        {"0:2", "Card 4070", "Vendor\nbus 3\n2"},
        {"1:0", "Card 4070", "Mesa\n\n0"},
        {"1:1", "Card 4070", "Mesa\n\n1"}}) {
    DeviceInfo& device = devices.emplace_back();
    device.position = position;
    device.name = name;
    device.type = "gpu";
    device.address = address;
  }
  return SelectDevices(devices, selector, recorded).at(0).position;
}

TEST(Namesakes, AWholeNameIsPreferredToAPart) {
  EXPECT_EQ(PositionOf("card 4070"), "0:1");
  EXPECT_EQ(PositionOf("gpu:Card 4070"), "0:1");
  EXPECT_EQ(PositionOf("4070"), "0:0");
  EXPECT_EQ(PositionOf("1:1"), "1:1");
}

TEST(Namesakes, ARecordedDeviceIsFoundByItsAddress) {
  for (const std::string selector : {"", "gpu", "gpu:4070"}) {
    EXPECT_EQ(PositionOf(selector, "Card 4070\n"), "0:1");
    EXPECT_EQ(PositionOf(selector, "Card 4070\nMesa\n\n1"), "1:1");
    // The program was shown only this card.
    EXPECT_EQ(PositionOf(selector, "Card 4070\nVendor\nbus 3\n0"), "0:2");
  }
  EXPECT_EQ(PositionOf("ti", "Card 4070\nMesa\n\n1"), "0:0");
  EXPECT_THROW(PositionOf("", "Card 40\nVendor\nbus 1\n0"), std::runtime_error);
}

TEST_F(Devices, AnAbsentOneIsNeverReplacedByAnother) {
  EXPECT_THAT(Shell("CLGATE_DEVICE=abacus $TOY"), Exits(3, "no device matches 'abacus'"));
}

TEST_F(Devices, WithNoPlatformItSaysHowToGetOne) {
  const std::string nothing = "mkdir -p none; OCL_ICD_FILENAMES= OCL_ICD_VENDORS=none/ ";
  EXPECT_THAT(Shell(nothing + "clgate-bench"), Exits(3, "pocl-opencl-icd"));
  EXPECT_THAT(Shell(nothing + "clgate run clgate-bench --out r.json"), Exits(3, "pocl-opencl-icd"));
  EXPECT_THAT(Shell(nothing + "clgate-bench --benchmark_list_tests --preset full"), Exits(0));
}

TEST_F(Devices, SlicesUsesThemAll) {
  ASSERT_THAT(Shell("POCL_DEVICES='pthread pthread' clgate-bench --device all --preset smoke "
                    "--benchmark_filter=slices --benchmark_out=r.json"),
              Exits(0));
  const nlohmann::json row = ReadJson("r.json")["benchmarks"][0];
  for (const char* counter :
       {"write_ns", "fill_ns", "read_ns", "device0_bytes_per_second", "device1_bytes_per_second"}) {
    EXPECT_GT(row.value(counter, 0.0), 0) << counter;
  }
}

class Skips : public Sandbox {
 protected:
  // The reason for the last case, where the first one runs.
  std::string Reason(const std::string& command) const {
    EXPECT_THAT(Shell(command + " --preset smoke --benchmark_out=r.json"), Exits(0, "0 failed"));
    const nlohmann::json row = ReadJson("r.json")["benchmarks"].back();
    EXPECT_EQ(row["skipped"], true);
    EXPECT_FALSE(row.contains("error_occurred"));
    return row.value("skip_message", "");
  }
};

TEST_F(Skips, AWorkGroupThatIsTooLarge) {
  EXPECT_EQ(Reason("POCL_MAX_WORK_GROUP_SIZE=64 clgate-bench --benchmark_filter=^multiply/ "
                   "--axis wg=64,128"),
            "work-group size 128 is above this device's 64");
}

TEST_F(Skips, ASizeBeyondMemory) {
  for (const std::string size : {"4096Gi", "18446744073709551615"}) {
    EXPECT_THAT(Reason("clgate-bench --benchmark_filter=^multiply/ --axis size=1," + size),
                HasSubstr("memory"));
  }
}

TEST_F(Skips, ADeviceWithoutDoubles) {
  EXPECT_THAT(Reason("ALTER_EXTENSIONS=none altered-bench --benchmark_filter='^multiply/|slices'"),
              HasSubstr("lacks cl_khr_fp64"));
}

TEST_F(Skips, AloneAreNoPass) {
  EXPECT_THAT(Shell("TOY_FAULT=skip $TOY --benchmark_filter=beta"), Exits(3, "0 measured"));
}

}  // namespace
}  // namespace clgate::test
