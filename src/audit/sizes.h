#pragma once

#include "audit/jvm_metrics.h"
#include "check/report.h"

namespace ergoguard::audit {

// Gives each running Pod its own collector and heap, and the peaks of all Pods that its owner has had in the window.
// A namespace whose queries fail goes into `unchecked`.
void addObservations(Prometheus& prometheus, std::chrono::seconds window, input::Manifests& manifests);

// For each JVM with at least this much data, the limit and flags that `size` gives for its live heap.
void addRecommendations(check::Report& report, std::chrono::seconds leastData);

}  // namespace ergoguard::audit
