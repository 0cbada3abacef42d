#pragma once

#include <optional>
#include <vector>

#include "image/profile.h"
#include "jvm/jdk.h"
#include "jvm/machine.h"

namespace ergoguard::launch {

struct Settings {
  jvm::Jdk assumedJdk;
  jvm::Node node;                        // For start scripts that size the JVM from it.
  std::vector<image::Profile> profiles;  // The user's, tried before the built-in ones.
  bool allowOptOut = true;               // Whether `ergoguard.io/jvm: "false"` counts.
  std::optional<std::int64_t> outsideHeapBytes;
  std::optional<bool> secretsHoldOptions;  // What the config states of Secrets behind envFrom.
};

}  // namespace ergoguard::launch
