#include "protocol/kernel_facts.hpp"

#include <nlohmann/json.hpp>

namespace clgate {
namespace {

constexpr std::string_view kKernelPrefix = "kernel.";
constexpr std::string_view kKernelSuffix = "_ns";

constexpr std::array kKernelTexts = {
    std::pair{"shape", &KernelFacts::shape}, std::pair{"options", &KernelFacts::options},
    std::pair{"arguments", &KernelFacts::arguments}, std::pair{"program", &KernelFacts::program}};
constexpr std::array kKernelTables = {std::pair{"resources", &KernelFacts::resources},
                                      std::pair{"instructions", &KernelFacts::instructions}};

}  // namespace

Json ToJson(const std::vector<KernelFacts>& kernels) {
  Json list = Json::array();
  for (const KernelFacts& kernel : kernels) {
    Json& json = list.emplace_back(Json{{"name", kernel.name}, {"launches", kernel.launches}});
    for (const auto& [key, text] : kKernelTexts) {
      if (!(kernel.*text).empty()) json[key] = kernel.*text;
    }
    for (const auto& [key, table] : kKernelTables) {
      if (!(kernel.*table).empty()) json[key] = kernel.*table;
    }
  }
  return list;
}

std::vector<KernelFacts> KernelsIn(const Json& json) {
  std::vector<KernelFacts> kernels;
  for (const Json& entry : json) {
    KernelFacts& kernel = kernels.emplace_back(KernelFacts{entry.at("name"), entry.at("launches")});
    for (const auto& [key, text] : kKernelTexts) kernel.*text = entry.value(key, "");
    for (const auto& [key, table] : kKernelTables) {
      if (entry.contains(key)) entry[key].get_to(kernel.*table);
    }
  }
  return kernels;
}

std::string CounterOfKernel(const std::string& kernel) {
  return std::string(kKernelPrefix).append(kernel).append(kKernelSuffix);
}

std::map<std::string, double> KernelTimesIn(const std::map<std::string, double>& figures) {
  std::map<std::string, double> times;
  for (const auto& [counter, figure] : figures) {
    if (!counter.starts_with(kKernelPrefix) || !counter.ends_with(kKernelSuffix)) continue;
    times[counter.substr(kKernelPrefix.size(),
                         counter.size() - kKernelPrefix.size() - kKernelSuffix.size())] = figure;
  }
  return times;
}

}  // namespace clgate
