#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace ergoguard::kube {

// A Kubernetes quantity in whole units, or in thousandths, rounded up as the kubelet rounds it. The arithmetic is
// exact, and saturates at the largest int64. A negative quantity is an error, as it is for any resource.
Result<std::int64_t> parseBytes(std::string_view text);
Result<std::int64_t> parseMillis(std::string_view text);

// Like parseBytes, but refuses what is valid and never meant, such as "512m" for half a byte.
Result<std::int64_t> parseMemorySize(std::string_view text);

// The same, for what a JVM holds outside its heap, which is never nothing.
Result<std::int64_t> parseOutsideHeap(std::string_view text);

}  // namespace ergoguard::kube
