#pragma once

#include "gate/model/metric.hpp"
#include "protocol/case_facts.hpp"

// What a coarse device timer does to the figures of a case.
namespace clgate {

inline constexpr const char* kTooCoarse =
    "the device's timer is too coarse for this case: give it more work, or judge --metric wall_ns";

// The timer's tick as a share of the case's time, on the side where that is larger.
double TickShare(const Observation& base, const Observation& next);

// How far log(new / base) may be off because a figure is stuck at a whole tick. That is 0 where
// launches start anywhere within a tick, and the metric averages over them.
double TickError(const Metric& metric, const Observation& base, const Observation& next);

}  // namespace clgate
