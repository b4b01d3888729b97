#pragma once

#include <memory>

#include "gate/live/measured_gate.hpp"

namespace clgate {

// Plans a gate on this machine. It holds the device's lock while it lives.
std::unique_ptr<MeasuredGate> OpenLocalGate(const Suite& base, const Suite& next,
                                            const Policy& policy, const GateOptions& options);

}  // namespace clgate
