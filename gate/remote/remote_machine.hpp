#pragma once

#include <memory>

#include "gate/live/live_gate.hpp"
#include "gate/measure/measurement.hpp"
#include "gate/remote/route.hpp"
#include "gate/tune/race.hpp"

// The work that needs a device. Each function does it on the suite's machine, or here if the suite
// has none.
namespace clgate {

// It connects when it is first asked, and stays connected while it lives.
std::shared_ptr<OtherMachine> MachineAt(const remote::Route& route);

// Plans a gate, measures its rounds there, and judges them here.
GateOutcome GateLive(const Suite& base, const Suite& next, const Policy& policy,
                     const GateOptions& options);

// As MeasureAndLog.
LoggedMeasurement MeasureOnItsMachine(const Suite& suite, std::optional<int> processes,
                                      const Filter& filter = {},
                                      const std::filesystem::path& destination = {});

// As Measure, for a caller that needs no loaded files.
Json ResultsOnItsMachine(const Suite& suite, std::optional<int> processes,
                         const std::filesystem::path& destination = {});

Tuning RaceOnItsMachine(const Suite& suite, const RaceOptions& options);

}  // namespace clgate
