#pragma once

#include <vector>

#include "input/manifests.h"

namespace ergoguard::check {

// For each workload, its earlier version in `base` or null. Where several have one kind, namespace and name, as in a
// folder for each environment, those pair whose paths end alike.
std::vector<const input::Manifest*> pairWithBase(const input::Manifests& input, const input::Manifests& base);

}  // namespace ergoguard::check
