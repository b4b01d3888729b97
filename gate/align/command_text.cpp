#include "gate/align/command_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clgate {
namespace {

using flow::Operand;

std::string ArgumentText(const UseRecord* use, size_t index) {
  const bool has_name = use != nullptr && index < FirstOf(*use).arguments.size() &&
                        !FirstOf(*use).arguments[index].name.empty();
  return has_name ? fmt::format("'{}'", FirstOf(*use).arguments[index].name)
                  : fmt::format("argument {}", index);
}

}  // namespace

std::string KernelOf(const Dataflow& side, size_t index) {
  const UseRecord* const use = side.UseOf(side.flow()[index]);
  return use != nullptr ? use->kernel : "";
}

std::string BoxText(const flow::Box& box) {
  if (box.is_contiguous()) return fmt::format("{} bytes at offset {}", box.bytes(), box.offset);
  return fmt::format("{} rows of {} bytes, {} apart, at offset {}", box.rows * box.slices,
                     box.row_bytes, box.row_pitch, box.offset);
}

std::string TakerText(const Dataflow& side, size_t index) {
  const uint64_t memory = side.flow()[index].box().memory;
  for (size_t i = index; i < side.flow().size(); ++i) {
    const flow::Step step = side.flow()[i];
    const UseRecord* const use = side.UseOf(step);
    for (size_t operand = 0; use != nullptr && operand < step.operands.size(); ++operand) {
      if (step.operands[operand].box.memory == memory)
        return fmt::format(" (for {} of {})", ArgumentText(use, operand), use->kernel);
    }
  }
  return "";
}

std::string ActionText(const Dataflow& side, size_t index) {
  const flow::Step step = side.flow()[index];
  if (step.kind == flow::Step::Kind::kUpload) return "uploads " + BoxText(step.box());
  if (step.kind == flow::Step::Kind::kFill) return "fills " + BoxText(step.box());
  if (step.kind == flow::Step::Kind::kCopy)
    return fmt::format("copies {} to offset {}", BoxText(step.operands[1].box), step.box().offset);
  const std::string kernel = KernelOf(side, index);
  size_t launches = 1;
  for (size_t i = 0; i < index; ++i) launches += KernelOf(side, i) == kernel ? 1U : 0U;
  return fmt::format("makes launch {} of {}", launches, kernel);
}

std::string DetailText(const UseRecord* use, const flow::Step& base, const flow::Step& next) {
  if (base.kind == flow::Step::Kind::kUpload)
    return base.digest != next.digest ? "with other data" : "into another buffer";
  if (base.kind == flow::Step::Kind::kFill && base.operands[0].value != next.operands[0].value)
    return "with another pattern";
  if (base.kind != flow::Step::Kind::kLaunch) return "on other buffers, or in another order";
  const auto global = [](const flow::Step& step) {
    return std::vector(step.sizes.begin(), step.sizes.begin() + std::ssize(step.sizes) / 3);
  };
  if (global(base) != global(next))
    return fmt::format("on {} work-items in place of {}", fmt::join(global(next), "x"),
                       fmt::join(global(base), "x"));
  for (size_t i = 0; i < std::min(base.operands.size(), next.operands.size()); ++i) {
    const Operand& old = base.operands[i];
    const Operand& own = next.operands[i];
    if (old.value != own.value) return "with another value for " + ArgumentText(use, i);
    if (old.box.offset != own.box.offset)
      return "with another part of the buffer for " + ArgumentText(use, i);
  }
  if (base.sizes != next.sizes) return "with another offset or work-group size";
  for (size_t i = 0; i < std::min(base.operands.size(), next.operands.size()); ++i) {
    if (base.operands[i].box.memory != next.operands[i].box.memory)
      return "with another buffer for " + ArgumentText(use, i);
  }
  return "on other buffers, or in another order";
}

}  // namespace clgate
