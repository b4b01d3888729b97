#pragma once

#include "gate/align/dataflow.hpp"

// Words for the steps of a flow. They quote no value of the program's.
namespace clgate {

// Empty for a step that is no launch of a known kernel.
std::string KernelOf(const Dataflow& side, size_t index);

// As "4096 bytes at offset 0".
std::string BoxText(const flow::Box& box);

// As " (for 'image' of blur)": the next parameter that takes the memory of this step.
std::string TakerText(const Dataflow& side, size_t index);

// As "makes launch 3 of blur".
std::string ActionText(const Dataflow& side, size_t index);

// What tells two steps apart whose actions read alike, as "with another value for 'n'".
std::string DetailText(const UseRecord* use, const flow::Step& base, const flow::Step& next);

}  // namespace clgate
