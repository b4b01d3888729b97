#include "gate/results/setup.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "gate/baselines/baseline_file.hpp"
#include "io/file.hpp"

namespace clgate {
namespace {

std::string KeyOf(const std::string& device, const std::string& cpu) {
  Setup setup;
  setup.device = device;
  setup.cpu_model = cpu;
  return setup.MachineKey();
}

// Baselines are found by these names, so they must never change.
TEST(MachineKey, IsTheDeviceAndTheCpu) {
  EXPECT_EQ(KeyOf("NVIDIA H200", "Intel(R) Xeon(R) Processor"),
            "nvidia-h200--intel-xeon-processor");
}

TEST(MachineKey, SurvivesADriverUpdate) {
  EXPECT_EQ(KeyOf("pthread-skylake-avx512-AMD EPYC", "AMD EPYC"), "amd-epyc");
  EXPECT_EQ(KeyOf("cpu-znver4-AMD EPYC", "AMD EPYC"), "amd-epyc");
  EXPECT_EQ(KeyOf("Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49, 6.1.0)", "x"),
            KeyOf("Radeon RX 6600 (navi23, LLVM 19.1.7, DRM 3.61, 6.12.9)", "x"));
}

TEST(Context, AWholeNumberMayHaveAPoint) {
  EXPECT_EQ(clgate::Setup::FromContext({{"seed", 1.0}}).seed, "1");
}

TEST(DeviceModels, StayStableAndDistinctAndMatchOlderResults) {
  const auto gpu = [](const char* name, const char* key = "none", const char* value = "") {
    return clgate::Setup::FromContext({{"device", name}, {key, value}, {"cpu_model", "Host"}});
  };
  const auto xtx = gpu("gfx1100", "board", "Radeon RX 7900 XTX");
  const auto arc = gpu("Intel(R) Arc(TM) A770 Graphics", "model_id", "0x56a0");
  const auto zink = gpu("zink Vulkan 1.4(Mali (PANVK))");
  EXPECT_TRUE(DevicesDiffer(xtx, gpu("gfx1100", "board", "Radeon RX 7900 XT")));
  EXPECT_TRUE(DevicesDiffer(xtx, gpu("gfx1030")));
  EXPECT_TRUE(DevicesDiffer(gpu("Intel(R) Graphics", "model_id", "0x7d55"),
                            gpu("Intel(R) Graphics", "model_id", "0x7d45")));
  EXPECT_TRUE(DevicesDiffer(zink, gpu("zink Vulkan 1.4(Adreno (TURNIP))")));
  EXPECT_EQ(arc.MachineKey(), gpu("Intel(R) Graphics [0x56a0]", "model_id", "0x56a0").MachineKey());
  EXPECT_EQ(zink.MachineKey(), gpu("zink Vulkan 1.3(Mali (PANVK))").MachineKey());

  for (const auto& [now, name] : {std::pair{xtx, "gfx1100"},
                                  {arc, "Intel(R) Graphics [0x56a0]"},
                                  {arc, "Intel(R) Arc(TM) A770 Graphics"},
                                  {zink, "zink Vulkan 1.3(Mali (PANVK))"}}) {
    const TemporaryFolder folder;
    const std::filesystem::path saved = BaselinePath(folder.path(), gpu(name).FormerMachineKey());
    WriteFile(saved, JsonLine({{"context", {{"device", name}, {"cpu_model", "Host"}}},
                               {"benchmarks", Json::array()}}));
    EXPECT_FALSE(DevicesDiffer(gpu(name), now)) << name;
    EXPECT_EQ(BaselinePath(folder.path(), now), saved);
    EXPECT_NE(BaselinePath(folder.path(), gpu("gfx90a", "board", "MI210")), saved);
  }
}

}  // namespace
}  // namespace clgate
