#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "kube/workload.h"
#include "launch/facts.h"

namespace ergoguard::test {

// A Pod in the making, with what a lookup would add.
struct HeavyPod {
  kube::Workload workload{.kind = "Pod", .name = "heavy"};
  launch::Facts facts;

  // A JVM that falls to Serial.
  kube::Container& addJvm();

  // No more than their length in JSON.
  std::size_t inputBytes() const;
};

// A way to make a container costly, by adding about `bytes` of input.
struct HeavyShape {
  std::string_view name;
  void (*apply)(HeavyPod& pod, kube::Container& container, std::size_t bytes);
  bool isShared = false;  // The bytes lie outside the container, where any number of them can use them.
};

std::span<const HeavyShape> heavyShapes();

}  // namespace ergoguard::test
