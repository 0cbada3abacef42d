#include <algorithm>

#include "base/units.h"
#include "policy/phrases.h"
#include "policy/rules/all.h"
#include "policy/sizing.h"

namespace ergoguard::policy {
namespace {

Observations checkHeapHeadroom(const Situation& situation) {
  const Scenario& now = situation.now;
  const std::optional<std::int64_t> limit = now.machine.limits.memoryBytes;
  const std::optional<jvm::Option>& option = now.prediction.heapOption;
  if (!limit || !now.heapKnown() || !ownerWrote(option)) return {};
  const std::int64_t running = situation.keepsRunning() ? situation.runningHeap().value_or(0) : 0;
  const std::int64_t heap = std::max(now.prediction.maxHeapBytes, running);
  const std::int64_t outside = *limit - heap;
  if (outside <= 0 || leavesRoom(heap, *limit)) return {};

  const bool untilRestart = heap > now.prediction.maxHeapBytes;
  return {{.message = fmt::format("the {} heap from {} leaves {} of the {} limit for the rest of the JVM{}",
                                  formatBytes(heap), located(*option), formatBytes(outside), formatBytes(*limit),
                                  untilRestart ? ", until the next restart" : ""),
           .remedy = untilRestart ? Remedy{"restart the container"} : lowerHeap(situation),
           .extent = -outside}};
}

}  // namespace

const Rule kHeapHeadroom = {
    .id = "heap-headroom",
    .severity = Severity::Warning,
    .scope = Scope::RunningHotSpot,
    .check = checkHeapHeadroom,
    .summary = "A heap that the owner set leaves under 100Mi, or under both 10% and 512Mi, outside it.",
    .reason =
        "Classes, compiled code, thread stacks, direct buffers and the collector's own tables live outside the heap "
        "and count against the same limit. With too little room for them the container is killed once the heap fills, "
        "often days after the deploy.",
    .example = "the 960Mi heap from -Xmx960m in JAVA_TOOL_OPTIONS leaves 64Mi of the 1Gi limit for the rest of the JVM",
    .remedy = "Lower the heap or raise the limit. Most services need 256Mi or more outside the heap.",
};

}  // namespace ergoguard::policy
