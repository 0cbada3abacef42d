#include "policy/sizing.h"

#include <algorithm>

#include "base/units.h"

namespace ergoguard::policy {
namespace {

std::int64_t leastOutside(std::int64_t limitBytes) { return std::clamp(limitBytes / 10, 100 * kMi, 512 * kMi); }

int permilleLeaving(std::int64_t outsideBytes, std::int64_t limitBytes) {
  return limitBytes <= outsideBytes ? 0 : static_cast<int>(1000.0L * (limitBytes - outsideBytes) / limitBytes);
}

}  // namespace

bool leavesRoom(std::int64_t heapBytes, std::int64_t limitBytes) {
  return limitBytes - heapBytes >= leastOutside(limitBytes);
}

int injectedPermille(std::int64_t limitBytes, const HeapInjection& settings) {
  return std::min(permilleLeaving(settings.reserveBytes, limitBytes), settings.maxPercent * 10);
}

int fittingPermille(std::int64_t limitBytes, const HeapInjection& settings) {
  constexpr std::int64_t kLeastUsefulHeap = 16 * kMi;
  constexpr std::int64_t kRounding = 8 * kMi;  // The JVM rounds a heap up.
  if (!leavesRoom(kLeastUsefulHeap + kRounding, limitBytes)) return 0;
  return std::min(std::max(injectedPermille(limitBytes, settings), 400),
                  permilleLeaving(leastOutside(limitBytes) + kRounding, limitBytes));
}

std::string heapShareFlag(int permille) {
  return fmt::format("-XX:MaxRAMPercentage={}.{}", permille / 10, permille % 10);
}

}  // namespace ergoguard::policy
