#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "jvm/invocation.h"

namespace ergoguard::policy {

// One edit of a container's env.
struct Injection {
  std::string flags;                    // What is added: "-XX:+UseG1GC -XX:MaxRAMPercentage=75.0".
  std::string toolOptions;              // The whole new `value` of JAVA_TOOL_OPTIONS.
  std::optional<std::size_t> envIndex;  // The entry to set; without it, append one.
  bool collector = false;
  bool heap = false;
};

// Why a container that is left on Serial gets no collector flag.
struct Skip {
  std::string_view label;  // One of a few fixed words, for a metric.
  std::string why;
};

}  // namespace ergoguard::policy
