#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "policy/settings.h"

namespace ergoguard::policy {

// The heap's share of a memory limit, in thousandths. It never falls as the limit grows, so neither does the heap.
inline int heapPermille(std::int64_t limitBytes, const HeapInjection& settings) {
  if (limitBytes <= settings.reserveBytes) return 0;
  const long double outsideReserve = 1000.0L * (limitBytes - settings.reserveBytes) / limitBytes;
  return std::min(static_cast<int>(outsideReserve), settings.maxPercent * 10);
}

// JDK 8 refuses a percentage without a decimal point.
inline std::string heapShareFlag(int permille) {
  return fmt::format("-XX:MaxRAMPercentage={}.{}", permille / 10, permille % 10);
}

}  // namespace ergoguard::policy
