#pragma once

#include <cstdint>
#include <string>

#include "policy/settings.h"

namespace ergoguard::policy {

// The one answer to what heap fits a memory limit. Rules, remedies and injection all ask here.

// Whether a heap leaves the least that the rest of the JVM needs.
bool leavesRoom(std::int64_t heapBytes, std::int64_t limitBytes);

// The share of a limit, in thousandths, that injection gives the heap. It never falls as the limit grows, so neither
// does the heap.
int injectedPermille(std::int64_t limitBytes, const HeapInjection& settings);

// The share that a remedy proposes. It leaves room, and is 0 where no heap of any use would.
int fittingPermille(std::int64_t limitBytes, const HeapInjection& settings);

// JDK 8 refuses a percentage without a decimal point.
std::string heapShareFlag(int permille);

}  // namespace ergoguard::policy
