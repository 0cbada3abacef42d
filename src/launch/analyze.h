#pragma once

#include <vector>

#include "kube/workload.h"
#include "launch/facts.h"
#include "launch/launch.h"

namespace ergoguard::launch {

struct Settings {
  jvm::Jdk assumedJdk;
  std::vector<image::Profile> profiles;  // The user's, tried before the built-in ones.
  bool allowOptOut = true;               // Whether `ergoguard.io/jvm: "false"` counts.
};

// Pure and thread-safe. Its time is linear in the size of the container.
Launch analyze(const kube::Pod& pod, const kube::Container& container, const Facts& facts, const Settings& settings);

}  // namespace ergoguard::launch
