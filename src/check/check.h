#pragma once

#include "check/judge.h"
#include "check/report.h"

namespace ergoguard::check {

// Judges each workload of `input`, against its earlier version where `base` has one. The report points into `input`.
Report checkManifests(Judge& judge, const input::Manifests& input, const input::Manifests& base);

}  // namespace ergoguard::check
