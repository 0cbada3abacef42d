#pragma once

#include <vector>

#include "policy/finding.h"
#include "policy/rule.h"

namespace ergoguard::policy {

// The earlier version of a container, on an update.
struct Baseline {
  const Scenario& scenario;
  // Nothing showed it to be a JVM then, so its owner has yet to hear of faults that are not new.
  bool wasUnrecognised = false;
};

// Runs every rule, and keeps what is news, not ignored and not absorbed, the gravest first.
std::vector<Finding> findingsFor(const Scenario& now, const Baseline* baseline, bool resize, const launch::Facts& facts,
                                 const Settings& settings);

}  // namespace ergoguard::policy
